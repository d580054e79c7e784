"""A release's folder of kept files, and what it means for today's build to agree with it."""
import json
import lzma
import os
import tarfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

KEPT = Path(os.environ.get("MEADOW_KEPT", Path(__file__).resolve().parent / "kept"))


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

    def write_lines(self, name: str, lines: Collection[str]) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))

    def lines(self, name: str) -> list[str]:
        return (self.folder / name).read_text().splitlines()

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
    elif isinstance(kept, list) and len(kept) == len(now):
        for old, new in zip(kept, now):
            yield from differences(old, new, loose, path)
    elif kept != now and (isinstance(kept, list) or path.rsplit(".", 1)[-1] not in loose):
        yield f"{path} was {kept!r} and is {now!r}"


def assert_agrees(kept: Any, now: Any, loose: Collection[str] = ()) -> None:
    found = list(differences(kept, now, loose))
    assert not found, "\n".join(found)
