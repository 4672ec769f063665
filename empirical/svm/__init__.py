"""Linear classifiers trained by SGD on each client and averaged once."""
