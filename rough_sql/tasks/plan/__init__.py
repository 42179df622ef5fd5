"""Estimating a job's pairs, time and disk space before it runs."""

import math
import time

from rough_sql.core.counts import Counts
from rough_sql.core.join import Chunk, Parts, cut_into_parts
from rough_sql.core.profiles import build_profiles
from rough_sql.core.related_pairs import RelatedPairs
from rough_sql.core.relations import Relation, relation_named
from rough_sql.core.threshold import Threshold
from rough_sql.core.threshold_search import likely_threshold
from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.settings import task
from rough_sql.tasks.plan import cost
from rough_sql.tasks.plan.result import Plan
from rough_sql.tasks.plan.settings import PlanSettings
from rough_sql.wording import parse_size, size

BYTES_PER_PAIR = 60
"""On disk, while pairs of rows are sorted and written."""
_SAMPLED_PAIRS = 200_000
"""The sample is sized to hold about this many tolerant pairs, within `_SAMPLE_SIZES` profiles."""
_SAMPLE_SIZES = 1500, 20_000
_NOTABLE = 100
"""So many of the emptiest profiles are always sampled, and so many of the most repeated."""


@task(PlanSettings)
def plan(settings: PlanSettings) -> Plan:
    """Estimate what `analyze` or `pairs` would take, from the loaded table and a sample of it."""
    relation = relation_named(settings.relation)
    table = settings.load()
    engine = table.engine
    # A run would start with just the same work, so that is timed and not estimated.
    start = time.monotonic() - sum(
        engine.progress.seconds.get(s, 0) for s in ("reading", "encoding")
    )
    with engine.scratch():
        parts = cut_into_parts(build_profiles(table, kinds=relation.kinds, sharded=True))
        so_far = time.monotonic() - start
        pairs, row_pairs = _Sample(parts).scaled_up()
    if not relation.needs_pairs:
        pairs = 0
    return Plan(
        rows=table.rows,
        distinct_rows=parts.profiles.count,
        parts=parts.shards.count,
        relation=settings.relation,
        join=parts.plan.strategy if relation.needs_pairs else "none",
        tolerant_pairs=_rounded(pairs),
        row_pairs=_rounded(row_pairs),
        seconds=round(so_far + cost.seconds(parts, relation, pairs), 1),
        spill_bytes=_rounded(cost.spill_bytes(parts)),
        pairs_bytes=_rounded(row_pairs * BYTES_PER_PAIR),
        free_bytes=_room(engine),
        notices=list(table.notices),
    )


def check_room(engine: Engine, row_pairs: float) -> None:
    """Refuse to store more pairs than the disk can take."""
    if row_pairs * BYTES_PER_PAIR > (room := _room(engine)):
        raise InputError(
            f"About {_rounded(row_pairs):,} pairs would need {size(row_pairs * BYTES_PER_PAIR)} "
            f"of disk, and there is room for {size(room)}. Raise --threshold, use more "
            "--attributes, name a larger disk with --temp-dir or raise --max-spill. "
            "Or run analyze, which needs no table of pairs."
        )


def check_room_ahead(parts: Parts, relation: Relation, threshold: Threshold | None) -> None:
    """As `check_room`, from a sample, before the join runs. Cheaper bounds are tried first."""
    engine = parts.profiles.engine
    most = _room(engine) / BYTES_PER_PAIR
    if parts.profiles.table.rows**2 <= most:
        return
    with engine.progress.stage("planning"), engine.scratch():
        sample = _Sample(parts)
        if sample.scaled_up()[1] > most:
            related_pairs = RelatedPairs(parts, Counts(parts.profiles), relation)
            if relation.graded:
                threshold = threshold or likely_threshold(related_pairs)
            check_room(engine, sample.scaled_up(related_pairs, threshold)[1])


class _Sample:
    def __init__(self, parts: Parts) -> None:
        profiles = parts.profiles
        self._engine, (least, most) = profiles.engine, _SAMPLE_SIZES
        wanted = profiles.count * math.sqrt(_SAMPLED_PAIRS / max(parts.expected_pairs, 1))
        sample = self._engine.gather(
            profiles.shards,
            "tasks/plan/sample",
            profiles=profiles.rowset,
            words=profiles.words,
            every=math.ceil(profiles.count / min(max(wanted, least), most)),
            notable=math.ceil(_NOTABLE / math.sqrt(profiles.shards.count)),
        )
        self._profiles = self._engine.store(sample)
        self._pairs = self._engine.create(
            "core/join/scan",
            xs=self._profiles,
            ys=self._profiles,
            words=profiles.words,
            unlike=None,
        )
        self._engine.append(self._pairs, "core/join/selves", profiles=self._profiles)

    def scaled_up(
        self, related_pairs: RelatedPairs | None = None, threshold: Threshold | None = None
    ) -> tuple[float, float]:
        """The table's pairs of profiles and of rows: tolerant ones, or those of a relation."""
        pairs = self._pairs
        if related_pairs:
            pairs = related_pairs.matcher.match(Chunk(pairs, self._profiles))
            pairs = self._engine.view(
                "core/classes/related", pairs=pairs, cut=threshold and threshold.cut
            )
        [counts] = self._engine.fetch("tasks/plan/scaled_up", pairs=pairs, sample=self._profiles)
        return float(counts[0]), float(counts[1])


def _room(engine: Engine) -> int:
    room = engine.free_space()
    if engine.options.max_spill is not None:
        return min(room, parse_size("--max-spill", engine.options.max_spill) + engine.memory // 4)
    return room


def _rounded(estimate: float) -> int:
    return int(float(f"{estimate:.2g}"))
