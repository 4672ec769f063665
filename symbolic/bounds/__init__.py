"""The entries of ``fedgap bound``: each module here lists its own in ``BOUNDS``."""
