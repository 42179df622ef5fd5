"""MLEM2: rules that describe a table exactly."""
