"""Parquet, which is read where it lies, and which every other format is staged as."""
