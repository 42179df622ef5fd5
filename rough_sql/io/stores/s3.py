"""Reaching S3, or a server like it, with the settings of the usual environment."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyarrow import ArrowException, fs

from rough_sql.errors import InputError, ResourceError, RoughSqlError
from rough_sql.urls import Url, scheme

_TRANSIENT = (
    r"NETWORK_CONNECTION|REQUEST_TIMEOUT|SLOW_DOWN|THROTTLING|SERVICE_UNAVAILABLE|INTERNAL_FAILURE"
    r"|(?i:status(?: code)?:? 5\d\d|error sending request|timed out|no space left|connection)"
)


def endpoint() -> str | None:
    """PyArrow's S3FileSystem does not read these variables itself."""
    return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")


def region(url: str) -> str:
    named = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    return named or ("us-east-1" if endpoint() else fs.resolve_s3_region(url.split("/")[2]))


def file_system(place: str) -> tuple[fs.FileSystem, str]:
    """The file system that a path or an s3:// URL lies on, and its path there."""
    if scheme(place) != "s3":
        return fs.LocalFileSystem(), os.path.abspath(place)  # noqa: PTH100 (links stay as they are)
    path = place.partition("://")[2].rstrip("/")
    if re.match(r"[^/]*[:@]", path):
        raise InputError(
            f"{Url(place)} holds credentials. "
            "Put them in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead."
        )
    # By default a request fails after three silent seconds, which a busy server can take.
    files = fs.S3FileSystem(endpoint_override=endpoint(), region=region(place), request_timeout=30)
    return files, path


def delta_options(place: str) -> dict[str, str]:
    """The same settings, as delta-rs takes them."""
    if scheme(place) != "s3":
        return {}
    server = endpoint()
    own = {"aws_endpoint_url": server, "allow_http": "true"} if server else {}
    return {"aws_region": region(place), **own}


@contextmanager
def store_errors(action: str, *others: type[Exception]) -> Iterator[None]:
    """What a retry may get past is a ResourceError, and the rest is an InputError."""
    try:
        yield
    except RoughSqlError:
        raise
    except (OSError, ArrowException, *others) as error:
        # delta-rs colours its causes, and may add a backtrace.
        told = re.sub(r"(?s)\x1b\[[\d;]*m|↳|\n +0: .*", "", str(error))
        problem = f"Cannot {action}: {' '.join(told.split())[:400].rstrip('.')}."
        if re.search(_TRANSIENT, told):
            raise ResourceError(f"{problem} Check the server, and retry.") from error
        raise InputError(problem) from error
