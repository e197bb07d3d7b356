"""Labels each sentence of a scientific abstract with its move."""
