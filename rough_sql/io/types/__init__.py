"""The input's own types, which the engine does not all have, and the way back to them."""
