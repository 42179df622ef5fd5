"""Writing to databases, Delta tables and S3. The `open_store` of each module gives a `Store`."""
