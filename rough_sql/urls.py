"""URLs that show no password, however they are printed or recorded."""

import re
from typing import Self
from urllib.parse import quote

POSTGRESQL = ("postgresql", "postgres")
_SCHEME = re.compile(r"([A-Za-z][\w+.:-]+)://")
SECRET_NAME = (
    r"(?:password|passwd|passphrase|pwd|secret|token|credential|(?:api|access|private)_?key"
    r"|(?<![^\W_])(?:pass|pw)(?![^\W_]))"
)
"""What the name of a URL's parameter or of a job's variable has in it, if its value is secret."""
# A password may have been pasted in with its @, / or & as they are. In the user part it runs to
# the last @ before the query, and in the query to the next parameter.
_PASSWORD = re.compile(
    r"(?is)(://[^:/]*:)([^@/]*(?:(?!\?\w+=).)*)(?=@)"
    rf"|([?&;]\w*{SECRET_NAME}\w*=)((?:(?!&\w+=).)*)"
)


class Url(str):
    """As text, it has *** for each password. Only `full` has them.

    >>> url = Url("postgresql://ann:p@ss/word@db/shop?sslpassword=a&b&sslmode=require")
    >>> url
    'postgresql://ann:***@db/shop?sslpassword=***&sslmode=require'
    >>> url.full
    'postgresql://ann:p%40ss%2Fword@db/shop?sslpassword=a%26b&sslmode=require'
    """

    full: str

    def __new__(cls, text: str) -> Self:
        url = super().__new__(cls, redacted(text) if scheme(text) else text)
        # Unescaped, a piece of a password would be taken for a server's name, and reported.
        url.full = text.full if isinstance(text, Url) else _PASSWORD.sub(_escaped, text)
        return url


def scheme(place: object) -> str | None:
    found = _SCHEME.match(place) if isinstance(place, str) else None
    return found[1].lower() if found else None


def redacted(text: str) -> str:
    return _PASSWORD.sub(lambda found: f"{found[1] or found[3]}***", text)


def passwords(text: str) -> list[str]:
    return [found[2] or found[4] or "" for found in _PASSWORD.finditer(text)]


def _escaped(found: re.Match[str]) -> str:
    escaped = quote(found[2] or found[4] or "", safe="%", errors="surrogateescape")
    return (found[1] or found[3]) + re.sub("%(?![0-9A-Fa-f]{2})|%(?=00)", "%25", escaped)
