"""The Keras plumbing that all networks share: layers, kernels, training steps and checkpoints."""
