"""Plots of the public tables."""
