"""The options of `classify`."""

from dataclasses import field
from typing import Annotated

from rough_sql.options import PathLike
from rough_sql.settings import Settings
from rough_sql.tasks.rules.result import Rules
from rough_sql.tasks.settings import DriftSettings, TaskSettings


class _Model(Settings):
    """A base of its own, so that the model comes before the source."""

    model: Annotated[Rules | PathLike, "A model from rules --out."] = field(kw_only=False)


class ClassifySettings(DriftSettings, TaskSettings, _Model):
    command = "classify"
