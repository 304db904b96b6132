"""Experiments of the papers that only `report` runs."""
