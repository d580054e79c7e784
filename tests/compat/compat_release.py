"""A release's folder of kept files, and what it means for today's build to agree with it."""
import json
import lzma
import os
import shutil
import tarfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest

KEPT = Path(os.environ.get("MEADOW_KEPT", Path(__file__).resolve().parent / "kept"))
FIRST = "0.1.0"
# For a test in `released` of something that later releases do not lack.
ONLY_FIRST = pytest.mark.parametrize("released", [FIRST], indirect=True)
MOST_PLAIN_BYTES = 50_000


def kept_folders() -> list[Path]:
    folders = sorted(KEPT.iterdir())
    assert folders, f"{KEPT} holds no release"
    return folders


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


class Release:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_first = folder.name == FIRST

    def rules(self, world: Any) -> Path:
        """A folder of its Lua games. They are kept as .txt, out of the linter's reach."""
        folder: Path = world.folder / "rules"
        folder.mkdir(exist_ok=True)
        for kept in self.folder.glob("*.lua.txt"):
            shutil.copyfile(kept, folder / kept.stem)
        return folder

    def write_lines(self, name: str, lines: Collection[str]) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        text = "".join(f"{line}\n" for line in lines).encode()
        if len(text) > MOST_PLAIN_BYTES:
            self.write_compressed(name, text)
        else:
            (self.folder / name).write_bytes(text)

    def lines(self, name: str) -> list[str]:
        path = self.folder / name
        text = path.read_bytes() if path.exists() else self.decompressed(name)
        return text.decode().splitlines()

    def write_objects(self, name: str, objects: list[Any]) -> None:
        self.write_lines(name, [json.dumps(each, separators=(",", ":")) for each in objects])

    def objects(self, name: str) -> list[Any]:
        return [json.loads(line) for line in self.lines(name)]

    def write_compressed(self, name: str, data: bytes) -> None:
        (self.folder / f"{name}.xz").write_bytes(lzma.compress(data))

    def decompressed(self, name: str) -> bytes:
        return lzma.decompress((self.folder / f"{name}.xz").read_bytes())

    def pack(self, name: str, directory: Path) -> None:
        """An archive keeps the files' modes, which git would not."""
        with tarfile.open(self.folder / f"{name}.tar.xz", "w:xz") as archive:
            archive.add(directory, ".", filter=without_owner)

    def unpack(self, name: str, directory: Path) -> Path:
        with tarfile.open(self.folder / f"{name}.tar.xz") as archive:
            archive.extractall(directory)
        return directory


def kind_of(value: Any) -> str:
    return {bool: "flag", int: "number", float: "number", str: "text", list: "list", dict: "object",
            type(None): "null"}[type(value)]


def shape(path: str, value: Any) -> Iterator[str]:
    yield f"{path.rstrip()} {kind_of(value)}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from shape(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from shape(f"{path}[]", item)


def broken(kept: Iterable[str], now: Iterable[str]) -> list[str]:
    """The promises that are no longer made."""
    kept = set(kept)
    assert kept
    return sorted(kept - set(now))


def is_loose(path: str, loose: Collection[str]) -> bool:
    return any(path.endswith(f".{keys}") for keys in loose)


def differences(kept: Any, now: Any, loose: Collection[str] = (), path: str = "") -> Iterator[str]:
    """Where `now` is not `kept` with keys added. Under a `loose` key only the types must agree."""
    if kind_of(kept) != kind_of(now):
        yield f"{path} was {kept!r} and is {now!r}"
    elif isinstance(kept, dict):
        for key in kept:
            if key in now:
                yield from differences(kept[key], now[key], loose, f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif path.endswith(".features"):
        yield from (f"{path} lacks {feature}" for feature in kept if feature not in now)
    elif isinstance(kept, list) and len(kept) == len(now):
        for old, new in zip(kept, now):
            yield from differences(old, new, loose, path)
    elif kept != now and (isinstance(kept, list) or not is_loose(path, loose)):
        yield f"{path} was {kept!r} and is {now!r}"


def assert_agrees(kept: Any, now: Any, loose: Collection[str] = ()) -> None:
    found = list(differences(kept, now, loose))
    assert not found, "\n".join(found)
