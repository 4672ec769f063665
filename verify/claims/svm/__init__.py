"""Theorems 7 to 10 of Kavian et al.: the distributed SVM bounds, and what rests on them."""
