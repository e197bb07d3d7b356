"""The training loop and what surrounds it, shared by both model families."""
