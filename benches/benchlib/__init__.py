"""Runs the benchmark matrix and turns its results into tables, targets and a chart."""
