"""Theorems 1 to 6 and Lemma 2 of the heterogeneity paper, on exactly solved federations."""
