"""The sweep over all designs, and its tables and plots."""
