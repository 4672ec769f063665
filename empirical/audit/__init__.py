"""Measuring the layers of a generalization gap on users' own data and losses."""
