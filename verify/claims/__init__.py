"""The built-in claims: each module here lists its own in ``CLAIMS``, and slips in ``NOTES``."""
