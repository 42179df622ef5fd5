"""What the join hands on."""

from dataclasses import dataclass

PAIRS = {"x": "int", "y": "int"}


@dataclass(frozen=True)
class Chunk:
    pairs: str
    """x and y, both profile numbers, and whatever a later stage adds."""
    profiles: str
    """At least the profiles that occur in the pairs."""
