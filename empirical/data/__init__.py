"""Real images: three MNIST digits as package data, and any two classes from IDX files."""
