"""What an analysis costs once its table is loaded and grouped.

The constants are microseconds of one core, roughly fitted to the runs in benchmarks/shapes.py.
"""

import math
import os

from rough_sql.core.counts import is_wide
from rough_sql.core.join import Parts
from rough_sql.core.relations import Relation
from rough_sql.core.relations.mdvt import NARROW_UP_TO
from rough_sql.table import Column, Table

_PER_ROW, _PER_PROFILE = 0.5, 1.4
_PER_JOINED_PROFILE, _PER_BLOCK_TEST, _PER_SCAN_TEST, _PER_PAIR = 1.8, 0.025, 0.002, 0.12
_PER_SHUFFLED_PROFILE = 3.5
# Under MDVT: for counts; for each value that a pair's factors add up; and for an attribute with
# many values, for each cue of a missing cell and each product of two cues.
_PER_CELL, _PER_ATTRIBUTE_PAIR, _PER_WIDE_AGREEMENT = 0.04, 150, 1
_PER_VALUE, _PER_CUE, _PER_PRODUCT = 0.003, 0.04, 0.04
_PER_FACTOR = 0.006
"""Under the other graded relations, for each pair and incomplete attribute."""
_PER_STATEMENTS = 500_000
"""For starting Python and planning the queries, which do not grow with the table."""
_SCALING = 0.75
"""The speed grows as this power of the number of threads."""
_BYTES_PER_PROFILE, _BYTES_PER_CELL = 100, 1


def seconds(parts: Parts, relation: Relation, pairs: float) -> float:
    profiles, table = parts.profiles, parts.profiles.table
    work = _PER_ROW * table.rows + _PER_PROFILE * profiles.count
    if not parts.shards.is_whole:
        work += _PER_SHUFFLED_PROFILE * profiles.count
    if relation.needs_pairs:
        work += _join(parts) + _PER_PAIR * pairs
    if relation.has_cues:
        work += _PER_CELL * profiles.count * len(table.attributes) + _degrees(table, pairs)
    elif relation.graded:
        work += _PER_FACTOR * len(profiles.incomplete) * pairs
    threads = table.engine.options.threads or os.cpu_count() or 1
    speed = threads**_SCALING if table.engine.workers == 1 else table.engine.workers
    return float(_PER_STATEMENTS + work / speed) / 1e6


def spill_bytes(parts: Parts) -> float:
    profiles = parts.profiles
    if parts.shards.is_whole:
        return 0
    return profiles.count * (_BYTES_PER_PROFILE + _BYTES_PER_CELL * len(profiles.fields))


def _join(parts: Parts) -> float:
    count, plan = parts.profiles.count, parts.plan
    if not plan.groups:
        return _PER_SCAN_TEST * count**2 / 2
    tests = count * min(count, parts.profiles.engine.shard_rows) / 2 * plan.block_tests_per_pair
    return _PER_JOINED_PROFILE * count + _PER_BLOCK_TEST * tests


def _degrees(table: Table, pairs: float) -> float:
    attributes, incomplete = len(table.attributes), [c for c in table.attributes if c.missing]
    if is_wide(table.rows, attributes):
        return _PER_WIDE_AGREEMENT * table.rows**2 * attributes
    factors = (
        _PER_VALUE * column.size * pairs
        if column.size <= NARROW_UP_TO
        else _broad_factors(table, column, pairs)
        for column in incomplete
    )
    return _PER_ATTRIBUTE_PAIR * attributes * len(incomplete) + math.fsum(factors)


def _broad_factors(table: Table, column: Column, pairs: float) -> float:
    """Two of so many values are seldom equal, so nearly every pair has a missing cell here."""
    cues, missing = len(table.attributes), column.missing / table.rows
    both_missing = pairs * missing / (2 - missing)
    rows_per_value = table.rows / column.size
    cues_per_value = sum(min(other.size, rows_per_value) for other in table.attributes) / 2
    products = min(column.size * cues_per_value**2 / 2, both_missing * cues * column.size)
    return _PER_CUE * (pairs * cues + both_missing * cues**2) + _PER_PRODUCT * products
