"""The rules that turn proofs, instances and measurements into verdicts."""
