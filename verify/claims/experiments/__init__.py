"""Measured claims about the distributed SVM."""
