"""Scoring methods on the user's own table."""
