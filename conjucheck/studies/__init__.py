"""Measurements of the judge itself, and simulation-based calibration."""
