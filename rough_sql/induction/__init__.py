"""Decision rules: inducing them, applying them to new rows, and cross-validating them."""
