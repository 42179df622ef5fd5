"""What reading from a store and writing to it share: connections, errors, names and types."""
