"""The convolutional network under FedAvg. Most modules here import PyTorch, an optional extra."""
