"""Copying files from S3 to the work folder, where the usual readers take over."""

import fnmatch
import re
from pathlib import Path, PurePosixPath

from pyarrow import fs

from rough_sql.errors import InputError
from rough_sql.io.read.parquet.folders import check_no_log, is_hidden
from rough_sql.io.stores.s3 import file_system, store_errors
from rough_sql.urls import Url


def is_file(url: str) -> bool:
    with store_errors(f"read {url}"):
        system, path = file_system(url)
        return bool(system.get_file_info(path).is_file)


def holds(url: str, pattern: str) -> bool:
    """Whether anything in a folder matches a pattern, which has a * only in its last part."""
    with store_errors(f"read {url}"):
        system, path = file_system(url)
        folder, _, name = f"{path}/{pattern}".rpartition("/")
        if "*" not in name:
            return bool(system.get_file_info(f"{folder}/{name}").type != fs.FileType.NotFound)
        listed = system.get_file_info(fs.FileSelector(folder, allow_not_found=True))
        return any(fnmatch.fnmatchcase(entry.base_name, name) for entry in listed)


def read_object(url: str) -> bytes:
    if not is_file(url):
        raise _absent(url)
    with store_errors(f"read {url}"):
        system, path = file_system(url)
        with system.open_input_stream(path, compression=None) as stream:
            return bytes(stream.read())


def download(url: str, folder: Path) -> tuple[Path, list[Url]]:
    """Copy a file, a folder or a glob. Returns what stands for it here, and the files' URLs."""
    with store_errors(f"read {url}"):
        system, path = file_system(url)
        keys = [path] if is_file(url) else _keys_under(system, path)
        if not keys:
            raise _absent(url)
        for key in keys:
            if ".." in key.split("/"):
                raise InputError(f"Cannot read s3://{key}, whose name has a .. in it. Rename it.")
            (folder / key).parent.mkdir(parents=True, exist_ok=True)
            fs.copy_files(
                key,
                str(folder / key),
                source_filesystem=system,
                destination_filesystem=fs.LocalFileSystem(),
            )
    return folder / path, [Url(f"s3://{key}") for key in keys]


def _absent(url: str) -> InputError:
    return InputError(f"There is no file at {url}. Check the bucket and the path.")


def _keys_under(system: fs.FileSystem, path: str) -> list[str]:
    """The files of a folder, or those that a glob may match. The local glob then picks exactly."""
    root = re.sub(r"/[^/]*[*?[].*", "", path)
    pattern = "*" if root == path else path.replace("**/", "*")
    listed = system.get_file_info(fs.FileSelector(root, allow_not_found=True, recursive=True))
    keys = [
        PurePosixPath(entry.path)
        for entry in listed
        if entry.is_file and fnmatch.fnmatchcase(entry.path, pattern)
    ]
    keys = [key for key in keys if not any(map(is_hidden, key.relative_to(root).parts))]
    # A partition is no table's own folder, and requests for each of them would be slow.
    above = {folder for key in keys for folder in key.parents[:-1] if "=" not in folder.name}
    check_no_log(sorted(f"s3://{folder}" for folder in above), holds)
    return list(map(str, keys))
