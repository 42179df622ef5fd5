"""Reading and writing the JSON of a saved model, against its schema."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import msgspec

from rough_sql.engine.files import open_input
from rough_sql.errors import InputError, check_version
from rough_sql.options import PathLike
from rough_sql.urls import Url, scheme

Schema = TypeVar("Schema", bound=msgspec.Struct)


@dataclass(frozen=True)
class ModelFormat(Generic[Schema]):
    """One kind of model file. Parts of a model go into SQL, so its schema must check them all."""

    name: str
    """The document's `format`."""
    version: int
    schema: type[Schema]
    noun: str
    """What messages call such a file, with its article."""
    advice: str
    """How to make one."""

    def read_bytes(self, path: Path | Url) -> bytes:
        if scheme(path) == "s3":
            from rough_sql.io.read.stores.s3 import read_object

            return read_object(str(path))
        try:
            with open_input(Path(path)) as file:
                return file.read()
        except OSError as error:
            raise InputError(
                f"Cannot read the model {path}: {error.strerror}. {self.advice}"
            ) from error

    def decode(self, text: bytes, path: PathLike | None) -> Schema:
        try:
            # Not msgspec's parser, which refuses the Infinity that a cut may be.
            document = json.loads(text)
            # JSON can spell half of a character, which nothing else can take.
            json.dumps(document, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            document = None
        if not isinstance(document, dict) or document.get("format") != self.name:
            raise self.unrecognised(path)
        try:
            version = msgspec.convert(document, _Header).format_version
            check_version(path or "The model", version, self.version)
            return msgspec.convert(document, self.schema)
        except msgspec.ValidationError as error:
            raise self.damaged(path, str(error)) from error

    def encode(self, model: Schema, indent: int | None = None) -> str:
        header = {"format": self.name, "format_version": self.version}
        return json.dumps(header | msgspec.to_builtins(model), indent=indent, ensure_ascii=False)

    def unrecognised(self, path: PathLike | None) -> InputError:
        return InputError(f"{path or 'This'} is not {self.noun}, or is damaged. {self.advice}")

    def damaged(self, path: PathLike | None, cause: str) -> InputError:
        model = f"The model {path}" if path else "The model"
        return InputError(f"{model} is damaged: {cause}. {self.advice}")


class _Header(msgspec.Struct):
    format_version: Annotated[int, msgspec.Meta(ge=1)]
