"""Claims on hierarchical federations: the statements S1 to S9 of docs/hierarchies.md."""
