"""Finding the tolerant pairs of profiles. Every relation is a subset of them."""

from rough_sql.core.join.chunk import PAIRS, Chunk
from rough_sql.core.join.parts import Part, Parts, cut_into_parts
from rough_sql.core.join.tiles import around

__all__ = ["PAIRS", "Chunk", "Part", "Parts", "around", "cut_into_parts"]
