"""Putting values in place of a job file's ${name}."""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from rough_sql.errors import InputError
from rough_sql.urls import SECRET_NAME, Url, passwords, scheme
from rough_sql.wording import listed

_VARIABLE = re.compile(r"\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?")
_FOLDERS = ("PWD", "OLDPWD")
"""The shell's own variables, which are no passwords."""


class Variables:
    """The values that were set, and else the environment's. It notes the secrets that it meets."""

    def __init__(self, given: Mapping[str, object]) -> None:
        self._values = {**os.environ, **{name: str(value) for name, value in given.items()}}
        self._unset: dict[str, None] = {}
        self.secrets: set[str] = set()

    def filled(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        """A job's keys with their texts filled in. The TOML is parsed already, so it stays as is.

        >>> Variables({"day": "monday"}).filled({"ignore": ["${day}", "$${day}", "$5"]})
        {'ignore': ['monday', '${day}', '$5']}
        """
        # From Python, the source may be a dict of columns, whose cells are data.
        filled = {
            key: value if key == "source" and not isinstance(value, str) else self._filled(value)
            for key, value in keys.items()
        }
        if self._unset:
            raise InputError(
                f"no value is set for {listed(list(self._unset))}. Pass --set NAME=VALUE, or set "
                "it in the environment. For the text ${ itself, write $${."
            )
        return filled

    def _filled(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self._filled(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self._filled, value))
        if not isinstance(value, str):
            return value
        text = _VARIABLE.sub(self._value, value)
        if scheme(text):
            # It hides its own password. Starring one such as `postgres` everywhere would garble
            # the results, and so give it away.
            return Url(text)
        for password in passwords(text) if text != value else ():
            self.secrets |= {password, unquote(password)}
        return text

    def _value(self, found: re.Match[str]) -> str:
        name, text = found[1], found.string
        if found[0] == "$${":
            return "${"
        if not name:
            raise InputError(
                "a ${ is not followed by a name and }. A name has only letters, digits and _. "
                "For the text ${ itself, write $${."
            )
        if name not in self._values:
            self._unset[name] = None
        value = self._values.get(name, "")
        # A URL would take a password's %40 for an @. A variable's value is meant as it is.
        if found[0] in passwords(text):
            return quote(value, safe="", errors="surrogateescape")
        if re.search(SECRET_NAME, name, re.IGNORECASE) and name not in _FOLDERS:
            self.secrets.add(value)
        return value
