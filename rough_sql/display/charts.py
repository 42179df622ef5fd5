"""The report's charts, as SVG that stays readable at a phone's width."""

import io
import math
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib.style
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from rough_sql.display.text import clipped

BLUE, ORANGE, GREY, PALE = "#2b6cb0", "#e8912d", "#8794a5", "#d5dce5"
_INK, _SOFT_INK, _RULE = "#1c2430", "#566173", "#e3e8ee"
_WIDTH, _BAR_PITCH = 4.0, 0.33
"""In inches: a chart's width, and the height of one bar with its label."""
_POINTS_PER_INCH = 72
_LONGEST_LABEL = 64
_STYLE = {
    # Text stays text: the browser draws it, in any script, and $ starts no formula.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "rough-sql",
    "font.size": 10,
    "text.color": _INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": _SOFT_INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": _SOFT_INK,
    "ytick.color": _SOFT_INK,
}


CurvePoint = tuple[float, float, float]
"""ln threshold, quality, share of the rows alone. A threshold can be too small for a float."""


@dataclass(frozen=True)
class Bar:
    label: str
    caption: str
    parts: Sequence[float]
    """The lengths of its coloured parts, which are laid end to end."""


def bar_chart(bars: Sequence[Bar], colours: Sequence[str]) -> Markup:
    """Labels go above their bars, where long names have room."""
    full = max(sum(bar.parts) for bar in bars)
    with _drawing():
        figure = Figure(figsize=(_WIDTH, _BAR_PITCH * len(bars)))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, full), ylim=(len(bars), 0))
        axes.set_axis_off()
        # Each bar has one unit of height: its label at 0.44 from the top, and itself at 0.72.
        places = [place + 0.72 for place in range(len(bars))]
        axes.hlines([place + 0.12 for place in places], 0, full, color=_RULE, linewidth=0.8)
        for part, colour in enumerate(colours):
            starts = [sum(bar.parts[:part]) for bar in bars]
            axes.barh(places, [bar.parts[part] for bar in bars], 0.26, starts, color=colour)
        for place, bar in enumerate(bars):
            label = _fitted(bar)
            axes.text(0, place + 0.44, label)
            axes.text(full, place + 0.44, bar.caption, ha="right", color=_SOFT_INK)
        return _svg(figure)


def curve_chart(steps: Sequence[CurvePoint], in_use: CurvePoint) -> Markup:
    """The shares of the rows that are confirmed, in conflict and alone, against the threshold."""
    with _drawing():
        figure = Figure(figsize=(_WIDTH, 2.5))
        axes = figure.add_axes((0.135, 0.19, 0.84, 0.76))
        points = sorted((log / math.log(10), *shares) for log, *shares in (*steps, in_use))
        left, used = min(points[0][0] * 1.05, -1), in_use[0] / math.log(10)
        points.insert(0, (left, *points[0][1:]))
        xs = [x for x, _, _ in points]
        bands = zip(*((q - alone, 1 - q, alone) for _, q, alone in points), strict=True)
        axes.stackplot(xs, *bands, colors=[BLUE, ORANGE, GREY], step="pre", linewidth=0)
        axes.vlines(used, 0, 1, color=_INK, linestyles="dashed", linewidth=1.2, clip_on=False)
        is_left = used < left / 2
        axes.annotate(
            "used here",
            (used, 0),
            (9 if is_left else -9, 11),
            textcoords="offset points",
            ha="left" if is_left else "right",
            bbox={"boxstyle": "round", "facecolor": "white", "edgecolor": _INK},
        )
        axes.set(xlim=(left, 0), ylim=(0, 1), xlabel="threshold (log scale)")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(_power_of_ten))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        return _svg(figure)


def _power_of_ten(exponent: float, _position: object) -> str:
    return f"{10**exponent:g}" if exponent > -4 else f"1e{exponent:.0f}"


def _fitted(bar: Bar) -> str:
    """As much of the label as fits beside the caption. Most browsers' fonts are narrower still."""
    font = FontProperties()

    def is_too_wide(length: int) -> bool:
        line = f"{clipped(bar.label, length)}    {bar.caption}"
        return (
            text_to_path.get_text_width_height_descent(line, font, False)[0]
            > _WIDTH * _POINTS_PER_INCH
        )

    return clipped(bar.label, bisect_left(range(2, _LONGEST_LABEL), True, key=is_too_wide) + 1)


@contextmanager
def _drawing() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _svg(figure: Figure) -> Markup:
    file = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(file, format="svg", metadata=no_metadata, transparent=True)
    svg = file.getvalue()
    # Every chart gives its groups the same ids, which one page must not repeat.
    return Markup(re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]))
