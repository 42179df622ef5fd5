"""Running a search for a reduct, and measuring what it finds."""

from rough_sql.tasks.reduct.positive import Subset
from rough_sql.tasks.reduct.result import Reduct
from rough_sql.tasks.reduct.search import Search
from rough_sql.wording import counted


def compute_reduct(
    search: Search, epsilon: float, every: list[Subset] | None, *, significance: bool
) -> Reduct:
    """`every` holds all the reducts, smallest first, if they were asked for."""
    region = search.region
    table, progress = region.profiles.table, search.progress

    def names(subset: Subset) -> list[str]:
        return [column.name for column in table.attributes if column.index in subset]

    def shares_lost(whole: Subset) -> dict[str, float]:
        columns = [column for column in table.attributes if column.index in whole]
        with progress.stage(f"measuring {counted(len(whole), 'attribute')}"):
            return {
                column.name: search.lost(whole - {column.index}) / max(region.positive, 1)
                for column in progress.each(columns)
            }

    chosen = every[0] if every else search.reduct()
    with progress.stage("finding the core"):
        core = search.core(chosen)
    with progress.stage("checking"):
        lost, evidence = search.lost(chosen), region.evidence(chosen)
    return Reduct(
        table,
        relation=region.relation.name,
        threshold=region.threshold.value if region.threshold else None,
        epsilon=epsilon,
        is_monotone=search.is_monotone,
        reduct=names(chosen),
        core=names(core),
        reducts=None if every is None else list(map(names, every)),
        positive=region.positive,
        lost=lost,
        evidence=evidence,
        full_quality=region.positive / region.labelled,
        significance=shares_lost(region.everything) if significance else None,
        significance_in_reduct=shares_lost(chosen) if significance else None,
    )
