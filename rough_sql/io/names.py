"""Columns' names. SQL cannot tell `Age` from `age`, so users' names are kept out of it."""

from collections import Counter
from collections.abc import Iterable


def positional(width: int) -> list[str]:
    """What SQL calls the columns of a source or a result."""
    return [f"s{position}" for position in range(width)]


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def unique_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The user's names, with an underscore added where SQL could not tell one from another."""
    used, unique = {name.lower() for name in taken}, []
    for name in names:
        while name.lower() in used:
            name += "_"
        used.add(name.lower())
        unique.append(name)
    return unique
