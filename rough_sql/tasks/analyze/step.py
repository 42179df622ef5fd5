"""The `analyze` command."""

from dataclasses import replace
from typing import Annotated

from rough_sql.core.relations import relation_named
from rough_sql.errors import InputError
from rough_sql.options import PathLike
from rough_sql.settings import Amount, Share
from rough_sql.table import Table
from rough_sql.tasks.analyze import analyze
from rough_sql.tasks.analyze.settings import AnalyzeSettings
from rough_sql.tasks.analyze.tables import empty_tables
from rough_sql.tasks.plan import plan
from rough_sql.tasks.plan.settings import PlanOnly, PlanSettings
from rough_sql.tasks.step import Outcome, SourceStep, TableOutputs, Writes, exceeds
from rough_sql.wording import counted


class AnalyzeStep(SourceStep, TableOutputs, AnalyzeSettings):
    out: Annotated[PathLike | None, "Write each row's region.", Writes.TABLE] = None
    memberships: Annotated[
        PathLike | None, "Write each row's membership in each concept.", Writes.TABLE
    ] = None
    curve: Annotated[PathLike | None, "Write the quality at every threshold.", Writes.TABLE] = None
    db: Annotated[PathLike | None, "Save all results in a DuckDB database.", Writes.DATABASE] = None
    db_pairs: Annotated[bool, "Save the related pairs in --db too."] = False
    min_quality: Annotated[Share | None, "Exit with 3 if the quality is lower."] = None
    min_confirmed: Annotated[
        Amount | None, "Exit with 3 if fewer rows are confirmed (up to 1: a share)."
    ] = None
    max_boundary: Annotated[
        Amount | None, "Exit with 3 if more rows are in the boundary (below 1: a share)."
    ] = None
    plan: PlanOnly = False

    def check(self) -> None:
        super().check()
        if self.db_pairs and not self.db:
            raise InputError(
                "--db-pairs needs --db. To write pairs to a file, run rough-sql pairs."
            )

    def write_empty(self, table: Table) -> None:
        results = empty_tables(table, relation_named(self.relation), self.concept is not None)
        for out, result in zip((self.out, self.memberships, self.curve), results, strict=True):
            if out and not self.plan:
                result.publish(out, table.source.paths)

    def run(self) -> Outcome:
        if self.plan:
            return Outcome(plan.run(self.part(PlanSettings)))
        result = analyze.run(replace(self, with_pairs=self.db_pairs))
        result.write(
            self.out,
            memberships=self.memberships,
            curve=self.curve,
            db=self.db,
            db_pairs=self.db_pairs,
        )
        summary, failed = result.summary(), []
        if self.min_quality is not None and result.quality < self.min_quality:
            failed.append(
                f"The quality {result.quality:.6g} is below --min-quality {self.min_quality:g}."
            )
        boundary, labelled = summary["boundary"], summary["boundary"] + summary["positive"]
        least, confirmed = self.min_confirmed, result.confirmed
        if least is not None and (confirmed if least > 1 else confirmed / labelled) < least:
            failed.append(
                f"Look-alikes confirm {counted(confirmed, 'row')} ({confirmed / labelled:.2%}), "
                f"which is under --min-confirmed {least:.10g}."
            )
        if exceeds(boundary, labelled, self.max_boundary):
            failed.append(
                f"The boundary has {counted(boundary, 'row')} ({boundary / labelled:.2%}), "
                f"which is over --max-boundary {self.max_boundary:.10g}."
            )
        return Outcome(result, failed)
