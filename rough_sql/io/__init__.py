"""Reading sources, and writing outputs that appear whole or not at all."""
