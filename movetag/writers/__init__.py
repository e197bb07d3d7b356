"""Writes results. Each format has a module with `write(results, file, layout)`."""
