"""The structure of a column's chains: the features that predict it, and their weights."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from rough_sql.tasks.numeric import Integers

MOST_VALUES = 128
"""A target with more values is broad: it gets one chain, whose granules list only this many."""
MOST_LINKS = 256
"""Above the links of any predictor, so that a link's number can be packed with other numbers."""
LONGEST_CHAIN = 6


@dataclass(frozen=True, order=True)
class Feature:
    """A column's codes, with each run of 2 ** `shift` neighbouring codes merged."""

    column: Annotated[int, Meta(ge=0)]
    """The column's position among the attributes, after which comes the decision."""
    shift: Annotated[int, Meta(ge=0, lt=31)]
    size: Annotated[int, Meta(ge=1, lt=2**31)]

    @property
    def bits(self) -> int:
        return self.size.bit_length()

    def of(self, codes: Integers) -> Integers:
        """From its column's codes. Rounding up keeps 0, a missing cell, apart."""
        return -(-codes >> self.shift) if self.shift else codes


Chain = tuple[Feature, ...]


@dataclass(frozen=True)
class Link:
    """The granules of one set of features. Its parent is the chain without the last feature."""

    chain: Chain
    weight: float
    smoothing: float
    """How many rows' worth of the parent's distribution each granule starts from."""

    @property
    def offsets(self) -> list[int]:
        """Where each feature's bits lie in a granule's number; the last feature's are lowest."""
        return [sum(f.bits for f in self.chain[i + 1 :]) for i in range(len(self.chain))]

    def granules(self, codes: Integers) -> Integers:
        """Each row's granule. `codes` is row by column."""
        granules = np.zeros(len(codes), np.int64)
        for feature in self.chain:
            granules = granules << feature.bits | feature.of(codes[:, feature.column])
        return granules


ROOT_LINK = Link((), weight=1.0, smoothing=0.0)
"""By itself, it predicts each value's share of the column."""


@dataclass(frozen=True)
class Predictor:
    """How one column is predicted. The first link is the empty chain, and parents come first."""

    target: Feature
    links: tuple[Link, ...]

    @property
    def is_broad(self) -> bool:
        return self.target.size > MOST_VALUES
