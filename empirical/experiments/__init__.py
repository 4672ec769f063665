"""The experiments. A module here that defines ``EXPERIMENT`` is found by its name."""
