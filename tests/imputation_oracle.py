"""Algorithm 1 and the mdvt imputer by brute force, row by row.

A cell is None, a label, or a number. A number stands for its interval: number // WIDTH.
Each function gives {(x, b): [(value, degree, basis), ...]}, with the chosen candidate first.
"""

from collections import Counter
from fractions import Fraction
from statistics import median_low

from oracle import LOST, Oracle

WIDTH = 10


def general(cell):
    return cell // WIDTH if isinstance(cell, int) else cell


def holes(rows):
    used = [b for b in range(len(rows[0])) if any(row[b] is not None for row in rows)]
    return [(x, b) for x, row in enumerate(rows) for b in used if row[b] is None]


def donors(rows, decisions, x, b, kind):
    def fits(u, v):
        if kind in ("class", "column") or u is None:
            return True
        return general(u) == general(v) or (kind == "upper" and v is None)

    return [
        row[b]
        for row, decision in zip(rows, decisions, strict=True)
        if row[b] is not None
        and (kind == "column" or decisions[x] in (None, decision))
        and all(map(fits, rows[x], row))
    ]


def median_of(cells, value):
    return median_low(cell for cell in cells if general(cell) == value)


def rough(rows, decisions, uniform=False):
    rows, found = [list(row) for row in rows], {}

    def fill(kind):
        offers = {(x, b): donors(rows, decisions, x, b, kind) for x, b in holes(rows)}
        unanimous = {hole: o for hole, o in offers.items() if len(set(map(general, o))) == 1}
        for (x, b), cells in unanimous.items():
            rows[x][b] = median_low(cells)
            found[x, b] = [(rows[x][b], 1, kind)]
        return unanimous

    while fill("lower") or fill("upper"):
        pass
    for x, b in holes(rows):
        pools = [donors(rows, decisions, x, b, kind) for kind in ("upper", "class", "column")]
        cells = next(filter(None, pools))
        shares, overall = Counter(map(general, cells)), Counter(map(general, pools[2]))
        found[x, b] = [
            (
                median_of(cells, v),
                Fraction(1, len(shares)) if uniform else Fraction(shares[v], len(cells)),
                "rough",
            )
            for v in sorted(shares, key=lambda v: (-shares[v], -overall[v], v))
        ]
    return found


def mdvt(rows, decisions, use_decision=False):
    coded = [[LOST if cell is None else general(cell) for cell in row] for row in rows]
    oracle, found = Oracle(coded, decisions, "equivalence"), {}
    for x, b in holes(rows):
        place = oracle.used.index(b)
        p = oracle.probabilities(x, place)
        column = donors(rows, decisions, x, b, "column")
        in_class = donors(rows, decisions, x, b, "class") if use_decision else column
        found[x, b] = [
            (median_of(in_class if v in map(general, in_class) else column, v), p[v], "model")
            for v in sorted(p, key=lambda v: (-p[v], -oracle.frequency(place, v), v))
        ]
    return found
