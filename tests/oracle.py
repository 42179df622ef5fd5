"""Brute force in exact fractions, written from the papers' equations and sharing no code.

A table is a list of rows. A cell is a value, or one of the three kinds of missing cell.
Rows are numbered from 0 here. A decision of None is missing.
"""

from fractions import Fraction
from functools import cache
from math import comb, prod

LOST, DO_NOT_CARE, CONCEPT_VALUE = "?", "*", "-"
GRADED = ("valued", "dvt", "mdvt")
RELATIONS = ("equivalence", "tolerance", "limited", "similarity", "characteristic", *GRADED)
SYMMETRIC = tuple(r for r in RELATIONS if r not in ("similarity", "characteristic"))


def known(cell):
    return cell not in (LOST, DO_NOT_CARE, CONCEPT_VALUE)


class Oracle:
    def __init__(self, rows, decisions, relation="mdvt", threshold=None, domain_size=None):
        self.block = cache(self._block)
        used = [b for b in range(len(rows[0])) if any(known(row[b]) for row in rows)]
        self.rows = [[row[b] for b in used] for row in rows]
        self.used, self.decisions, self.relation = used, decisions, relation
        self.universe, self.attributes = range(len(rows)), range(len(used))
        self.domain_size = domain_size
        self.labelled = {x for x in self.universe if decisions[x] is not None}
        self._probabilities = {}
        self.threshold = None
        if relation in GRADED:
            self.degrees = [[self.degree(x, y) for y in self.universe] for x in self.universe]
            self.threshold = Fraction(threshold) if threshold else self.automatic_threshold()
        self.classes = [
            {y for y in self.universe if y == x or self.related(x, y)} for x in self.universe
        ]

    def values(self, b):
        return sorted({row[b] for row in self.rows if known(row[b])})

    def agreements(self, x, y):
        return sum(known(u) and u == v for u, v in zip(self.rows[x], self.rows[y], strict=True))

    def frequency(self, b, v):
        """Eq. 13"""
        cells = [row[b] for row in self.rows if known(row[b])]
        return Fraction(cells.count(v), len(cells))

    def influence_weight(self, x, b, v):
        """Eq. 14"""
        influence = {
            y: Fraction(self.agreements(x, y) + 1, len(self.attributes))
            for y in self.universe
            if known(self.rows[y][b])
        }
        return sum(i for y, i in influence.items() if self.rows[y][b] == v) / sum(
            influence.values()
        )

    def probabilities(self, x, b):
        """Eq. 15, or the plain frequency for dvt."""
        if (x, b) not in self._probabilities:
            weights = {v: self.frequency(b, v) for v in self.values(b)}
            if self.relation != "dvt":
                weights = {v: f * self.influence_weight(x, b, v) for v, f in weights.items()}
            total = sum(weights.values())
            self._probabilities[x, b] = {v: weight / total for v, weight in weights.items()}
        return self._probabilities[x, b]

    def factor(self, x, y, b):
        """Eq. 16"""
        u, v = self.rows[x][b], self.rows[y][b]
        if known(u) and known(v):
            return Fraction(u == v)
        if self.relation == "valued":
            size = self.domain_size or len(self.values(b))
            return Fraction(1, size) ** (2 - known(u) - known(v))
        if known(u) or known(v):
            return self.probabilities(y, b)[u] if known(u) else self.probabilities(x, b)[v]
        return sum(p * self.probabilities(y, b)[w] for w, p in self.probabilities(x, b).items())

    def degree(self, x, y):
        """Eq. 17 and 18"""
        if not self.tolerant(x, y):
            return Fraction(0)
        product = prod(self.factor(x, y, b) for b in self.attributes)
        if self.relation == "valued":
            return product
        return product * Fraction(self.agreements(x, y), len(self.attributes))

    def automatic_threshold(self):
        """Eq. 20"""
        positive = [[p for p in line if p] for line in self.degrees if any(line)]
        if not positive:
            return Fraction(1)
        return min(min(map(max, positive)), max(map(min, positive)))

    def tolerant(self, x, y):
        pairs = zip(self.rows[x], self.rows[y], strict=True)
        return all(u == v for u, v in pairs if known(u) and known(v))

    def related(self, x, y):
        pairs = list(zip(self.rows[x], self.rows[y], strict=True))
        match self.relation:
            case "equivalence":
                return all(u == v or not (known(u) or known(v)) for u, v in pairs)
            case "tolerance":
                return self.tolerant(x, y)
            case "limited":
                both_empty = not any(known(u) or known(v) for u, v in pairs)
                return both_empty or (self.tolerant(x, y) and self.agreements(x, y) > 0)
            case "similarity":
                return all(u == v for u, v in pairs if known(u))
            case "characteristic":
                return all(y in self.characteristic_set(x, b) for b in self.attributes)
        degree = self.degrees[x][y]
        return degree > 0 and degree >= self.threshold * (1 - Fraction(1, 10**9))

    def concept_values(self, x, b):
        peers = (y for y in self.labelled if self.decisions[y] == self.decisions[x])
        return {self.rows[y][b] for y in peers if known(self.rows[y][b])}

    def _block(self, b, v):
        return {
            y
            for y, row in enumerate(self.rows)
            if row[b] in (v, DO_NOT_CARE)
            or (row[b] == CONCEPT_VALUE and v in self.concept_values(y, b))
        }

    def characteristic_set(self, x, b):
        cell = self.rows[x][b]
        if known(cell):
            return self.block(b, cell)
        if cell == CONCEPT_VALUE and self.concept_values(x, b):
            return set().union(*(self.block(b, v) for v in self.concept_values(x, b)))
        return set(self.universe)

    def concept(self, decision):
        return {x for x in self.labelled if self.decisions[x] == decision}

    def membership(self, x, concept):
        peers = self.classes[x] & self.labelled
        return Fraction(len(peers & concept), len(peers)) if peers else Fraction(0)

    def approximations(self, concept, kind="singleton", alpha=1):
        """The lower and the upper approximation."""
        among = concept if kind == "concept" else self.labelled
        lower = {x for x in among if self.membership(x, concept) >= alpha}
        upper = lower | {x for x in among if self.membership(x, concept) > 1 - alpha}
        if kind == "singleton":
            return lower, upper
        return tuple(
            set().union(*(self.classes[x] for x in xs)) & self.labelled for xs in (lower, upper)
        )

    def positive(self, kind="singleton", alpha=1):
        concepts = map(self.concept, set(self.decisions) - {None})
        return set().union(*(self.approximations(c, kind, alpha)[0] for c in concepts))

    def alone(self):
        return {x for x in self.labelled if self.classes[x] & self.labelled == {x}}

    def chance_quality(self):
        sizes = [len(self.concept(decision)) for decision in set(self.decisions) - {None}]
        rows = len(self.labelled)
        drawn = [len(self.classes[x] & self.labelled) for x in self.labelled]
        return sum(Fraction(comb(size, m), comb(rows, m)) for m in drawn for size in sizes) / rows

    def strongest_conflict(self, x):
        """(degree, row), or None."""
        rivals = [
            (self.degrees[x][y], y)
            for y in sorted(self.labelled)
            if x in self.labelled and self.decisions[y] != self.decisions[x] and self.degrees[x][y]
        ]
        return max(rivals, key=lambda rival: rival[0], default=None)

    def fuzzy_degrees(self, x, concept):
        apart = {y: 0 if y == x else 1 - self.degrees[x][y] for y in self.labelled}
        return (
            prod(apart[y] for y in self.labelled - concept),
            1 - prod(apart[y] for y in concept),
        )
