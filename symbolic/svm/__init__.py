"""Distributed SVMs: the setups, the printed and explicit bounds, and their derivations."""
