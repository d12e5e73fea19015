"""Saved models: a folder of JSON, text and safetensors files, listed in a manifest with their checksums."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ontokit import __version__
from ontokit.errors import ModelError, OutputError
from ontokit.files import PathLike, atomic, require_writable

FORMAT_VERSION = 2
MANIFEST = "ontokit-model.json"

_FILE_NAME = re.compile(r"[a-z0-9-]*\.[0-9a-f]{12}\.(json|txt|safetensors)")
_RETRAIN = "Restore the folder, or train the model again with --save-model."


class ModelStore:
    """The named parts of a trained model. A name may be any text, and is used once."""

    def __init__(self, recipe: str = "default") -> None:
        self.recipe = recipe
        self.folder: PathLike | None = None  # where it was loaded from
        self._parts: dict[str, tuple[str, bytes]] = {}  # name -> extension, content

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._parts))

    def update(self, other: "ModelStore") -> None:
        self._parts |= other._parts

    def put_text(self, name: str, text: str) -> None:
        self._parts[name] = "txt", text.encode("utf-8", "surrogatepass")

    def put_json(self, name: str, value: Any) -> None:
        self._parts[name] = "json", json.dumps(value).encode()

    def put_arrays(self, name: str, arrays: Mapping[str, np.ndarray]) -> None:
        from safetensors.numpy import save

        contiguous = {key: np.asarray(array, order="C") for key, array in arrays.items()}
        self._parts[name] = "safetensors", save(contiguous)

    def text(self, name: str) -> str:
        with self.reading(name):
            return self._parts[name][1].decode("utf-8", "surrogatepass")

    def json(self, name: str) -> Any:
        with self.reading(name):
            return json.loads(self._parts[name][1])

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        from safetensors.numpy import load

        with self.reading(name):
            return load(self._parts[name][1])

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Blame the folder for a part that is absent or does not hold what its reader expects."""
        from safetensors import SafetensorError

        try:
            yield
        except (LookupError, TypeError, ValueError, SafetensorError) as error:
            fault = "cannot be read" if name in self else "is missing"
            raise ModelError(
                f"the saved model's part {name!r} {fault}", _RETRAIN, path=self.folder
            ) from error

    def save(self, folder: PathLike) -> None:
        """Files are named by content and the manifest goes last, so the folder always holds a whole model."""
        target = Path(folder)
        require_savable(folder)
        earlier = _listed_files(target)
        listing = {name: _entry(name, *self._parts[name]) for name in self}
        manifest = {"format": FORMAT_VERSION, "ontokit": __version__, "recipe": self.recipe, "parts": listing}
        files = {entry["file"]: self._parts[name][1] for name, entry in listing.items()}
        try:
            target.mkdir(exist_ok=True)
            for file, content in {**files, MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}.items():
                with atomic(target / file) as scratch:
                    scratch.write_bytes(content)
        except OSError as error:
            raise OutputError(f"cannot be made: {error.strerror}", path=folder) from error
        finally:
            # After a failure this removes the new files, and after success the earlier model's.
            for file in (earlier | files.keys()) - _listed_files(target):
                with suppress(OSError):
                    (target / file).unlink()

    @classmethod
    def load(cls, folder: PathLike) -> "ModelStore":
        recipe, listing = _read_manifest(folder)
        store = cls(recipe)
        store.folder = folder
        for name, (file, checksum) in listing.items():
            try:
                content = (Path(folder) / file).read_bytes()
            except OSError as error:
                problem = f"the saved model's file {file} cannot be read: {error.strerror}"
                raise ModelError(problem, _RETRAIN, path=folder) from error
            if hashlib.sha256(content).hexdigest() != checksum:
                raise ModelError(f"the saved model's file {file} is damaged", _RETRAIN, path=folder)
            store._parts[name] = file.rpartition(".")[2], content
        return store


def require_savable(folder: PathLike) -> None:
    """Fail now, not after training, if a model cannot be saved there."""
    target = Path(folder)
    if target.exists() and not target.is_dir():
        raise OutputError("is a file, but a model is saved as a folder", "Name a folder.", path=folder)
    require_writable(target / MANIFEST if target.exists() else folder)


def saved_recipe(folder: PathLike) -> str:
    """The recipe that trained a saved model, from its manifest alone."""
    return _read_manifest(folder)[0]


def _entry(name: str, extension: str, content: bytes) -> dict[str, str]:
    checksum = hashlib.sha256(content).hexdigest()
    stem = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[-60:].strip("-") or "part"
    return {"file": f"{stem}.{checksum[:12]}.{extension}", "sha256": checksum}


def _read_manifest(folder: PathLike) -> tuple[str, dict[str, tuple[str, str]]]:
    try:
        manifest = json.loads((Path(folder) / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise ModelError(
                f"the model was saved in format {manifest['format']}, and this release of ontokit reads "
                f"formats up to {FORMAT_VERSION}",
                "Upgrade ontokit, or train the model again.",
                path=folder,
            )
        listing = {name: (entry["file"], entry["sha256"]) for name, entry in manifest["parts"].items()}
        if not all(_FILE_NAME.fullmatch(file) for file, _ in listing.values()):
            raise ValueError("a file outside the folder")
        return manifest["recipe"], listing
    except OSError as error:
        raise ModelError(
            f"is not a saved model ({MANIFEST}: {error.strerror})",
            "Give a folder that --save-model wrote; a DeBERTa checkpoint goes to --model.",
            path=folder,
        ) from error
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise ModelError(f"the saved model's {MANIFEST} is damaged", _RETRAIN, path=folder) from error


def _listed_files(folder: Path) -> set[str]:
    try:
        return {file for file, _ in _read_manifest(folder)[1].values()}
    except ModelError:
        return set()
