"""The report's charts, as SVG that stays readable at a phone's width."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib.style
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from rough_sql.display import clipped
from rough_sql.wording import percent

BLUE, ORANGE, GREY = "#2b6cb0", "#e8912d", "#8794a5"
_INK, _SOFT_INK, _TRACK = "#1c2430", "#566173", "#edf0f4"
_WIDTH, _BAR_PITCH = 4.6, 0.36
_LINE_CHARACTERS = 52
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


@dataclass(frozen=True)
class Bar:
    label: str
    caption: str
    parts: Sequence[float]
    """Lengths, laid end to end."""


def bar_chart(bars: Sequence[Bar], colours: Sequence[str], full: float) -> Markup:
    """Labels go above their bars, where long names have room."""
    with _drawing():
        figure = Figure(figsize=(_WIDTH, _BAR_PITCH * len(bars)))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, full or 1), ylim=(len(bars), 0))
        axes.set_axis_off()
        places = [place + 0.72 for place in range(len(bars))]
        axes.barh(places, full or 1, height=0.26, color=_TRACK)
        for part, colour in enumerate(colours):
            starts = [sum(bar.parts[:part]) for bar in bars]
            axes.barh(places, [bar.parts[part] for bar in bars], 0.26, starts, color=colour)
        for place, bar in enumerate(bars):
            label = _fitted(bar.label, _LINE_CHARACTERS - len(bar.caption))
            axes.text(0, place + 0.44, label)
            axes.text(full or 1, place + 0.44, bar.caption, ha="right", color=_SOFT_INK)
        return _svg(figure)


def curve_chart(steps: Sequence[tuple[float, float]], log_used: float, quality: float) -> Markup:
    """Each step holds up to its threshold. The axis is in logarithms, which cannot underflow."""
    with _drawing():
        figure = Figure(figsize=(_WIDTH, 2.9))
        axes = figure.add_axes((0.115, 0.17, 0.86, 0.78))
        used = log_used / math.log(10)
        points = sorted([*((log / math.log(10), q) for log, q in steps), (used, quality)])
        left = min(points[0][0] * 1.05, -1)
        xs, ys = zip((left, points[0][1]), *points, strict=True)
        axes.fill_between(xs, ys, step="pre", color=BLUE, alpha=0.1, linewidth=0)
        axes.step(xs, ys, where="pre", color=BLUE, linewidth=2, clip_on=False)
        axes.vlines(used, 0, quality, color=ORANGE, linestyles="dashed", linewidth=1.2)
        axes.plot(used, quality, "o", color=ORANGE, markersize=7, clip_on=False, zorder=3)
        is_left = used < left / 2
        axes.annotate(
            f"used here: {percent(quality)}",
            (used, quality),
            (7 if is_left else -7, -16 if quality > 0.15 else 12),
            textcoords="offset points",
            ha="left" if is_left else "right",
        )
        axes.set(xlim=(left, 0), ylim=(0, 1), xlabel="threshold (log scale)")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(_power_of_ten))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y", color=_TRACK)
        axes.set_axisbelow(True)
        return _svg(figure)


def _power_of_ten(exponent: float, _position: object) -> str:
    return f"{10**exponent:g}" if exponent > -4 else f"1e{exponent:.0f}"


def _fitted(label: str, room: int) -> str:
    """Capitals and East Asian characters take more room than the rest."""
    width = sum(2 if c >= "\u2e80" else 1.4 if c.isupper() else 1 for c in label)
    return clipped(label, int(room * len(label) / width) if width > room else room)


@contextmanager
def _drawing() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _svg(figure: Figure) -> Markup:
    file = io.StringIO()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(file, format="svg", metadata=unsigned, transparent=True)
    svg = file.getvalue()
    # Every chart names its groups alike, and a page's ids must differ.
    return Markup(re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]))
