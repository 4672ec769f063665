"""Hypothesis strategies for the finite models that fedgap solves exactly."""

from verify.strategies.federations import federations, tightness
from verify.strategies.trees import private_trees, trees

__all__ = ["federations", "private_trees", "tightness", "trees"]
