"""Fitting verified statements into what a space already holds."""
