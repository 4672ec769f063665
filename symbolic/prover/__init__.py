"""Proving and refuting real inequalities; docs/proving.md describes the method."""
