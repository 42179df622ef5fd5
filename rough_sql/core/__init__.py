"""The method: from a coded table to its classes, approximations and regions."""
