"""The federated learners that an audit can train."""
