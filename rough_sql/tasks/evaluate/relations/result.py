"""The relations' scores, as a table and as a plot."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rough_sql.core.relations import RELATIONS
from rough_sql.display import Block, Displayed, Grid, Notices
from rough_sql.errors import InputError
from rough_sql.io.outputs import drafted_file
from rough_sql.options import PathLike
from rough_sql.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PLOT_FORMATS = ("png", "svg", "pdf")
_MARKERS = "xv^DsoP*<>"


@dataclass(frozen=True)
class RelationScore:
    relation: str
    rate: float
    mean: float
    std: float
    """The standard deviation over the repeats."""


@dataclass(frozen=True, repr=False)
class RelationScores(Displayed):
    source: str
    rows: int
    repeats: int
    seed: int
    scores: list[RelationScore]
    notices: list[str]

    def summary(self) -> dict[str, Any]:
        return asdict(self)

    def blocks(self) -> list[Block]:
        lines = self._by_relation()
        rates = [f"{100 * score.rate:g}% hidden" for score in lines["identity"]]
        rows = [
            [name, *(f"{s.mean:.3f} ± {s.std:.3f}" for s in line)] for name, line in lines.items()
        ]
        return [
            f"{self.source}: accuracy of each relation, as the mean and standard deviation of "
            f"{counted(self.repeats, 'repeat')}",
            Grid(["relation", *rates], rows),
            Notices(self.notices),
        ]

    def draw(self, axes: "Axes") -> None:
        """Draw accuracy against the share hidden, on matplotlib axes."""
        for name, unsorted in self._by_relation().items():
            line = sorted(unsorted, key=lambda score: score.rate)
            rates, means = [100 * s.rate for s in line], [s.mean for s in line]
            if name == "identity":
                axes.plot(rates, means, "_:", color="grey", label=name)
            else:
                # A relation looks the same whichever others are drawn.
                place = [r.name for r in RELATIONS.values() if r.symmetric].index(name)
                style: dict[str, Any] = {
                    "color": f"C{place}",
                    "marker": _MARKERS[place % len(_MARKERS)],
                }
                axes.errorbar(rates, means, [s.std for s in line], label=name, **style)
            axes.set_xticks(rates)
        axes.set(xlabel="cells hidden (%)", ylabel="accuracy", ylim=(0, 1.03))
        axes.set_title(self.source, parse_math=False)

    def plot(self, path: PathLike) -> None:
        """Write the drawing as PNG, SVG or PDF."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7, 4.2), layout="constrained")
        self.draw(figure.add_subplot())
        figure.legend(loc="outside right center", frameon=False)
        with drafted_file(path) as draft:
            figure.savefig(draft, format=plot_format(path), dpi=130)

    def _by_relation(self) -> dict[str, list[RelationScore]]:
        lines: dict[str, list[RelationScore]] = {}
        for score in self.scores:
            lines.setdefault(score.relation, []).append(score)
        return lines


def plot_format(path: PathLike) -> str:
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in _PLOT_FORMATS:
        raise InputError(f"Cannot tell how to draw {path}. End its name in .png, .svg or .pdf.")
    return extension
