"""The two circuit boards, from the software's pin map to the files that a factory takes."""
