"""Audits of users' own models: running them, gating on them and presenting them."""
