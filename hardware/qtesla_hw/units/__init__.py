"""Building blocks. Each knows its parameters and nothing of the programs."""
