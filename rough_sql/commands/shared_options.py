"""Options that several commands take."""

from typing import Annotated

import typer

Relation = Annotated[
    str,
    typer.Option(
        help="mdvt, dvt, valued, tolerance, limited, similarity, characteristic or equivalence."
    ),
]
Threshold = Annotated[
    str, typer.Option(help="For mdvt, dvt and valued: auto, or the least degree, in (0, 1].")
]
Concept = Annotated[str | None, typer.Option(help="A SQL condition whose rows are the concept.")]
