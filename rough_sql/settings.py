"""Settings classes: the one description of a task's options, for Python, commands and job files.

A field is written `name: Annotated[type, "help", *marks] = default`. One without help is for
Python alone, and a mark such as "--all" is another spelling. msgspec checks each value
against its type when the settings are made.
"""

import difflib
import inspect
import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cache, reduce, update_wrapper
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    ParamSpec,
    TypeVar,
    Union,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
)

import msgspec
from msgspec import Meta

from rough_sql.errors import InputError, check_choice
from rough_sql.urls import Url, scheme

Count = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0)]
A_CELL = object()
"""Marks an option whose value is a cell of the table, and so is never taken for a URL."""

_NOUNS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S", bound="Settings")


@dataclass(frozen=True)
class Option:
    """One field of a settings class."""

    name: str
    types: tuple[Any, ...]
    """The types that it may have, without None."""
    default: Any
    help: str | None
    marks: tuple[Any, ...]
    is_argument: bool
    """Whether it is given by position."""
    title: str | None
    """The heading under which --help lists it."""

    @property
    def flag(self) -> str:
        return self.name.upper() if self.is_argument else flag(self.name)

    @property
    def aliases(self) -> list[str]:
        return [mark for mark in self.marks if isinstance(mark, str)]

    @property
    def is_required(self) -> bool:
        return self.default is MISSING

    def checked(self, value: Any) -> Any:
        """The value as one of the option's types. Numbers and text may stand for each other."""
        if scheme(value) and not isinstance(value, Url) and A_CELL not in self.marks:
            value = Url(value)  # From here on, no message or record can show its password.
        if Path in self.types and isinstance(value, str | Path) and "\0" in str(value):
            raise InputError(f"{self.flag} must be a path, not {str(value)[:80]!r}.")
        classes = tuple(t for t in self.types if isinstance(t, type) and t not in _NOUNS)
        if Any in classes or object in classes or isinstance(value, classes):
            return value
        if isinstance(value, Url) and str in self.types:
            return value
        plain = reduce(operator.or_, (t for t in self.types if t not in classes))
        for attempt, is_strict in ((value, True), (_as_text(value), False)):
            try:
                return msgspec.convert(attempt, plain, strict=is_strict)
            except msgspec.ValidationError:
                continue
        if get_origin(plain) is Literal:
            check_choice(self.flag, value, get_args(plain))
        expected = " or ".join(dict.fromkeys(map(_described, _members(plain))))
        raise InputError(f"{self.flag} must be {expected}, not {str([value])[1:-1][:80]}.")


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True, eq=False)
class Settings:
    """Each subclass is a frozen dataclass. It checks its fields against each other in `check`."""

    title: ClassVar[str]

    def __init_subclass__(cls) -> None:
        # Without a docstring, `dataclass` takes its time to make one from the long signature.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(cls, frozen=True, kw_only=True, eq=False, repr=False)

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            object.__setattr__(self, name, self.options()[name].checked(value))
        self.check()

    def check(self) -> None:
        """Refuse what the fields' types cannot rule out."""

    @classmethod
    def options(cls) -> Mapping[str, Option]:
        return _options(cast(Any, cls))

    def given(self) -> dict[str, Any]:
        """The fields that are not left at their defaults."""
        values = {name: getattr(self, name) for name in self.options()}
        return {k: v for k, v in values.items() if v is not self.options()[k].default}

    def part(self, group: type[S]) -> S:
        """The given fields that another settings class has too, as one of those."""
        return group(**{k: v for k, v in self.given().items() if k in group.options()})


class Task(Generic[P, R]):
    """A public function, whose parameters are the fields of a settings class."""

    def __init__(self, settings: type[Settings], run: Callable[[Any], R]) -> None:
        update_wrapper(self, run)
        self._settings, self.run = settings, run
        returned = run.__annotations__["return"]
        self.__signature__ = inspect.signature(settings).replace(return_annotation=returned)

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        options = self._settings.options()
        for name in keywords.keys() - options.keys():
            hint = did_you_mean(name, options)
            raise InputError(f"{self.run.__name__} has no option {name!r}. {hint}".strip())
        given = {k: v for k, v in keywords.items() if v is not None or options[k].is_required}
        return self.run(self._settings(*arguments, **given))

    def __reduce__(self) -> str:
        """Pickled by name, as a function is."""
        return self.run.__qualname__


def task(settings: Callable[P, S]) -> Callable[[Callable[[S], R]], Task[P, R]]:
    """Turn a function of settings into one of keywords. The original stays as its `run`."""
    return lambda run: Task(cast(type[Settings], settings), run)


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def did_you_mean(name: str, known: Collection[str]) -> str:
    near = difflib.get_close_matches(name, list(known), n=1)
    return f"Did you mean {near[0]!r}?" if near else ""


@cache
def _options(settings: Any) -> dict[str, Option]:
    options = {}
    for entry in fields(settings):
        is_described = get_origin(entry.type) is Annotated
        hint, help, *marks = get_args(entry.type) if is_described else (entry.type, None)
        if isinstance(help, Meta):
            # Annotated[Count, "help"] is flattened into Annotated[int, Meta, "help"].
            hint, help = Annotated[hint, help], marks.pop(0) if marks else None
        owner = next(c for c in settings.__mro__ if entry.name in inspect.get_annotations(c))
        types = tuple(member for member in _members(hint) if member is not NoneType)
        title = vars(owner).get("title")
        options[entry.name] = Option(
            entry.name, types, entry.default, help, tuple(marks), not entry.kw_only, title
        )
    return options


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _as_text(value: Any) -> Any:
    """With NumPy's scalars, dates and the like as text, and any collection as a list."""
    if isinstance(value, Mapping):
        return {str(k): v if type(v) in (int, float) else _as_text(v) for k, v in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(_as_text, value))
    return value if isinstance(value, bool) else str(value)


def _described(hint: Any) -> str:
    if get_origin(hint) is Annotated:
        kind, meta = get_args(hint)
        lowest, noun = meta.ge, _NOUNS[kind]
        if meta.le is None and meta.lt is None:
            return f"{noun}, {lowest} or more"
        return f"{noun} from {lowest} to {meta.le if meta.lt is None else f'below {meta.lt}'}"
    if get_origin(hint) is Mapping:
        return "a list for each column"
    return _NOUNS.get(hint, "a list")
