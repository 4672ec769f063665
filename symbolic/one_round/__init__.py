"""One round of federated averaging on a finite alphabet, solved exactly."""
