"""Getting the solver's answers: the job that works them out, and their cache on disk."""
