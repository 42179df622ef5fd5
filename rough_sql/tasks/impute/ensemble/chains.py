"""A column's counted chains, as arrays from which a batch of rows gathers its scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rough_sql.tasks.impute.ensemble.predictor import MOST_LINKS, MOST_VALUES, Predictor
from rough_sql.tasks.numeric import Floats, Integers

SCALE = 2**16
"""Evidence is a whole number of 1 / SCALE nats, so that its sums do not depend on their order."""
_MOST_INDEXED = 2**18
"""With more possible granules than this, they are searched for and not indexed."""


class Listing(NamedTuple):
    """Row by candidate. A row's codes rise, but for 0, which marks an unused place."""

    codes: Integers
    probabilities: Floats

    @classmethod
    def of_all(cls, probabilities: Floats) -> "Listing":
        codes = np.arange(1, probabilities.shape[1] + 1)
        return cls(np.broadcast_to(codes, probabilities.shape), probabilities)

    def at(self, places: Integers) -> Integers:
        return self.codes[np.arange(len(places)), places]

    def best(self) -> Integers:
        return self.at(self.probabilities.argmax(axis=1))

    def probability(self, codes: Integers) -> Floats:
        return np.asarray((self.probabilities * (self.codes == codes[:, None])).sum(axis=1))


@dataclass(frozen=True)
class Chains:
    """The last three arrays have an entry for each granule and value that was seen in it."""

    predictor: Predictor
    priors: Integers
    """Each value's score before any evidence is added."""
    probes: Integers
    """The granule and its link, as granule * MOST_LINKS + link. They are in order."""
    codes: Integers
    evidence: Integers
    """ln(p / p_parent), weighted, and shifted so that a value which the granule lacks gets 0.

    For a broad target it is ln(p / inherited), where `inherited` is the part of the distribution
    that still comes from the root. The code 0 then has the entry for p = 1.
    """

    def scores(self, codes: Integers) -> Floats:
        """Row by value, in nats, for a target that is not broad."""
        if not len(self.probes):
            return np.broadcast_to(self.priors / SCALE, (len(codes), len(self.priors)))
        return (self._lookup.evidence(codes) + self.priors) / SCALE

    def listing(self, codes: Integers) -> Listing:
        """For a broad target: the most probable values of each granule that a row is in."""
        entries = np.hstack([self._entries(codes, n) for n in range(len(self.predictor.links))])
        # The evidence never falls along the chain, so a value's highest is from its last link.
        found = np.where(entries < 0, 0, self.codes[entries].astype(np.int64))
        scores = np.where(entries < 0, -np.inf, self.evidence[entries] / SCALE)
        order = np.lexsort((-scores, found))
        found, scores = (np.take_along_axis(part, order, 1) for part in (found, scores))
        found[np.diff(found, prepend=0) == 0] = 0
        return Listing(found, np.exp(scores - scores[:, :1]) * (found > 0))

    def _entries(self, codes: Integers, link: int) -> Integers:
        """Row by place: the entries of the row's granule, and then -1."""
        probes = self.predictor.links[link].granules(codes) * MOST_LINKS + link
        first, end = np.searchsorted(self.probes, [probes, probes + 1])
        entries = first[:, None] + np.arange(min((end - first).max(), MOST_VALUES + 1))
        return np.where(entries < end[:, None], entries, -1)

    @cached_property
    def _lookup(self) -> "_Lookup":
        return _Lookup(self)


class _Lookup:
    """A granule's key has a digit for each feature, and each link has its own range of keys."""

    def __init__(self, chains: Chains) -> None:
        links = chains.predictor.links
        features = sorted({feature for link in links for feature in link.chain})
        self._columns = np.array([feature.column for feature in features], dtype=int)
        self._shifts = np.array([feature.shift for feature in features], dtype=int)
        self._strides = np.zeros((len(links), len(features)))
        self._starts = np.zeros((len(links), 1))
        probes, places = np.unique(chains.probes, return_inverse=True)
        granules, owners = np.divmod(probes, MOST_LINKS)
        keys, span = np.zeros_like(probes), 0
        for number, link in enumerate(links):
            own, stride = np.flatnonzero(owners == number), 1
            self._starts[number] = keys[own] = span
            for feature, offset in zip(link.chain, link.offsets, strict=True):
                self._strides[number, features.index(feature)] = stride
                keys[own] += (granules[own] >> offset & 2**feature.bits - 1) * stride
                stride *= feature.size + 1
            span += stride
        # The last line is for a granule that was never seen, and adds nothing.
        self._table = np.zeros((len(keys) + 1, len(chains.priors)), np.int32)
        order = np.argsort(keys)
        self._table[np.argsort(order)[places], chains.codes - 1] = chains.evidence
        self._keys, self._index = np.append(keys[order], span), None
        if span <= _MOST_INDEXED:
            self._index = np.full(span, len(keys), np.int32)
            self._index[keys[order]] = np.arange(len(keys))

    def evidence(self, codes: Integers) -> Integers:
        digits = -(-codes[:, self._columns] >> self._shifts)
        # These whole numbers are far below 2 ** 53, so floats hold them exactly.
        keys = (self._strides @ digits.T + self._starts).astype(np.int64)
        if self._index is None:
            places = np.searchsorted(self._keys, keys)
            places[self._keys[places] != keys] = len(self._table) - 1
        else:
            places = self._index.take(keys)
        return np.asarray(self._table.take(places, axis=0).sum(axis=0, dtype=np.int64))
