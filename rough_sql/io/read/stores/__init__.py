"""Reading from databases, lakes and S3."""
