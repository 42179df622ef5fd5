"""Uploading a file to S3, where an object appears only once it is whole."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from pyarrow import fs

from rough_sql.errors import InputError
from rough_sql.io.places import Input
from rough_sql.io.stores.s3 import file_system, store_errors

_BLOCK_BYTES = 32_000_000


@contextmanager
def open_store(url: str) -> Iterator["Upload"]:
    with store_errors(f"write to {url}"):
        yield Upload(url)


class Upload:
    def __init__(self, url: str) -> None:
        self._system, self._key = file_system(url)

    def check(self, url: str, inputs: Sequence[Input]) -> None:
        bucket, _, name = self._key.partition("/")
        try:
            found = self._system.get_file_info([bucket, self._key])
        except OSError as error:
            if "ACCESS_DENIED" not in str(error):
                raise
            return  # A user who may not list the bucket may still write there.
        if found[0].type == fs.FileType.NotFound:
            raise InputError(f"Cannot write {url}: there is no bucket {bucket!r}.")
        if not name or found[1].type == fs.FileType.Directory:
            raise InputError(f"The output {url} is a folder. Name a file.")

    def write(self, url: str, draft: Path) -> None:
        self._draft = draft

    def commit(self) -> None:
        # PyArrow cannot abort an upload: a stream that is dropped is published as far as it got.
        # A signal stops only the main thread, so it waits here until the object is whole.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(self._upload).result()

    def _upload(self) -> None:
        with (
            self._draft.open("rb") as draft,
            self._system.open_output_stream(self._key, compression=None) as stream,
        ):
            while block := draft.read(_BLOCK_BYTES):
                stream.write(block)
                stream.flush()  # Or all that is not yet sent would wait in memory.
