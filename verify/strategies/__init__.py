"""Hypothesis strategies for the finite models that fedgap solves exactly."""

from verify.strategies.hierarchies import private_trees, trees
from verify.strategies.one_round import federations, tightness

__all__ = ["federations", "private_trees", "tightness", "trees"]
