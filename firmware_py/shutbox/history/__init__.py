"""Reports on stored games: each game with its luck and skill, and the hall of fame."""
