"""Running trials: their seeds, their store, and the workers that compute them."""
