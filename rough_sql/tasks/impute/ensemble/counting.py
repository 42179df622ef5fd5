"""Counting a predictor's granules over weighted rows, and turning the counts into evidence.

A granule's counts are smoothed toward its parent's distribution:
p = (count + smoothing * p_parent) / (rows + smoothing). The root adds half a row to each value.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rough_sql.tasks.impute.ensemble.chains import SCALE, Chains
from rough_sql.tasks.impute.ensemble.predictor import MOST_LINKS, MOST_VALUES, Chain, Predictor
from rough_sql.tasks.numeric import Floats, Integers

Tallied = tuple[Mapping[int, Integers], Floats]
Tally = Callable[[Sequence[int]], Tallied]
"""For some columns: the whole table's combinations of codes, and how many rows have each.

A sample would miss the rare values of a broad column, such as the zip that settles a city.
"""


def count(
    predictor: Predictor, codes: Integers, weights: Floats | None = None, tally: Tally | None = None
) -> Chains:
    """For a target that is not broad. `codes` is column by row."""
    target, size = predictor.target.column, predictor.target.size
    truth = codes[target].astype(np.int64)
    totals = np.bincount(truth, weights, size + 1)[1:] + 0.5
    root = totals / totals.sum()
    # For each chain: each row's granule (0 for none), and each granule's number and shares.
    counted: dict[Chain, tuple[Integers, Integers, Floats]] = {
        (): (np.sign(truth), np.zeros(2, np.int64), np.tile(root, (2, 1)))
    }
    parents_of_others = {link.chain[:-1] for link in predictor.links}
    parts = [np.zeros((3, 0), np.int64)]
    for number, link in enumerate(predictor.links[1:], start=1):
        places, granules, shares = counted[link.chain[:-1]]
        feature = link.chain[-1]
        base = feature.size + 1
        split = places * base + feature.of(codes[feature.column])
        keys, amounts = split * (size + 1) + truth, weights
        if tally and len(link.chain) == 1 and feature.size > MOST_VALUES:
            whole, amounts = tally([feature.column, target])
            pairs = (base + whole[feature.column].astype(np.int64)) * (size + 1) + whole[target]
            keys, amounts = _summed(pairs, amounts)
        flat = np.bincount(keys, amounts, len(granules) * base * (size + 1))
        counts = flat.reshape(len(granules), base, size + 1)[:, :, 1:]
        counts[0], counts[:, 0] = 0, 0
        seen = np.append(0, np.flatnonzero(counts.sum(axis=2)))
        parents, last = np.divmod(seen, base)
        counts, start = counts[parents, last], link.smoothing * shares[parents]
        renumbered = np.zeros(len(granules) * base, np.int64)
        renumbered[seen] = np.arange(len(seen))
        granules = granules[parents] << feature.bits | last
        if link.chain in parents_of_others:
            shares = (counts + start) / (counts.sum(axis=1, keepdims=True) + link.smoothing)
            counted[link.chain] = renumbered.take(split), granules, shares
        at = np.nonzero(counts)
        evidence = _whole(link.weight * np.log1p(counts[at] / start[at]))
        parts.append(np.array([granules[at[0]] * MOST_LINKS + number, at[1] + 1, evidence]))
    return _chains(predictor, _whole(predictor.links[0].weight * np.log(root)), parts)


def count_broad(predictor: Predictor, codes: Mapping[int, Integers], weights: Floats) -> Chains:
    """For a broad target, which has one chain. Only pairs of granule and value that occur are held.

    `codes` is by column. Negative weights take rows out again.
    """
    span, truth = predictor.target.size + 1, codes[predictor.target.column]
    granules, is_known = np.zeros(len(truth), np.int64), truth > 0
    pairs, counts = _summed(truth[is_known], weights[is_known])
    shares, inherited = (counts + 0.5) / (counts + 0.5).sum(), np.ones(len(pairs))
    parts = [_most_probable(0, pairs, span, shares, inherited)]
    for number, link in enumerate(predictor.links[1:], start=1):
        feature, parent_pairs = link.chain[-1], pairs
        digits = feature.of(codes[feature.column])
        granules, is_known = granules << feature.bits | digits, is_known & (digits > 0)
        pairs, counts = _summed((granules * span + truth)[is_known], weights[is_known])
        owners, values = np.divmod(pairs, span)
        parents = np.searchsorted(parent_pairs, (owners >> feature.bits) * span + values)
        parents = parents.clip(max=len(parent_pairs) - 1)
        groups = np.unique(owners, return_inverse=True)[1]
        totals = np.bincount(groups, counts)[groups] + link.smoothing
        shares = (counts + link.smoothing * shares[parents]) / totals
        inherited = inherited[parents] * link.smoothing / totals
        parts.append(_most_probable(number, pairs, span, shares, inherited))
    return _chains(predictor, np.zeros(0, np.int64), parts)


def _summed(keys: Integers, weights: Floats) -> tuple[Integers, Floats]:
    distinct, places = np.unique(keys.astype(np.int64), return_inverse=True)
    totals = np.bincount(places, weights).astype(float)
    return distinct[totals > 0], totals[totals > 0]


def _most_probable(
    link: int, pairs: Integers, span: int, shares: Floats, inherited: Floats
) -> Integers:
    granules, codes = np.divmod(pairs, span)
    order = np.lexsort((-shares, granules))
    ranks = np.arange(len(order)) - np.searchsorted(granules, granules)
    listed, first = order[ranks < MOST_VALUES], order[ranks == 0]
    probes = granules * MOST_LINKS + link
    values = [probes[listed], codes[listed], _whole(np.log(shares / inherited))[listed]]
    certainty = [probes[first], np.zeros_like(first), _whole(-np.log(inherited[first]))]
    return np.hstack([values, certainty])


def _whole(nats: Floats) -> Integers:
    return np.round(SCALE * nats).astype(np.int64)


def _chains(predictor: Predictor, priors: Integers, parts: Sequence[Integers]) -> Chains:
    entries = np.hstack(parts)
    probes, codes, evidence = entries[:, np.argsort(entries[0], kind="stable")]
    return Chains(
        predictor, priors, probes.copy(), codes.astype(np.int32), evidence.astype(np.int32)
    )
