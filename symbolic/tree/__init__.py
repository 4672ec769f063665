"""Hierarchical federations: exact finite trees, privacy bounds and the Gaussian location model."""
