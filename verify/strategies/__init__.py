"""Hypothesis strategies for the finite models that fedgap solves exactly."""
