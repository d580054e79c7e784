"""A disk whose power can be cut, for programs that are started with its `env`.

power_supply.c fills the folder $MEADOW_POWER with what each sync made safe:

    bytes-INODE     a file's contents
    entries-INODE   a directory's, as lines of IS_DIRECTORY INODE NAME
    unlinked-INODE  a link to a file that has lost its name since the last cut
"""
import mmap
import os
import shutil
import struct
import subprocess
from pathlib import Path

SECTOR = 512
STEPS_LEFT, SKIPS_WRITES, IGNORES_SYNCS, TRIGGER, FUSE_BYTES = 0, 4, 8, 12, 76


def build_shim(folder):
    shim = folder / "power_supply.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, Path(__file__).with_suffix(".c")],
                   check=True)
    return shim


def entries_of(directory):
    return {entry.name: (entry.is_dir(), entry.inode()) for entry in os.scandir(directory)
            if entry.is_dir() or entry.is_file()}


def mix_sectors(synced, written, reaches_disk):
    """The size and each sector as they were synced, or as they were last written."""
    size = len(written if reaches_disk() else synced)
    mixed = bytearray(synced.ljust(len(written), b"\0"))
    for at in range(0, len(written), SECTOR):
        sector = written[at:at + SECTOR]
        if sector != synced[at:at + SECTOR] and reaches_disk():
            mixed[at:at + len(sector)] = sector
    return mixed[:size]


class PowerSupply:
    """Feeds the disk that is the directory `root`."""

    def __init__(self, folder, shim, ignores_syncs=False):
        self.root, self.kept = folder / "disk", folder / "kept"
        self.ignores_syncs = ignores_syncs
        self.env = {**os.environ, "LD_PRELOAD": str(shim), "MEADOW_POWER": str(self.kept),
                    "ASAN_OPTIONS": "verify_asan_link_order=0"}
        self.root.mkdir()
        self._switch_on()

    def _switch_on(self):
        self.kept.mkdir()
        for path in self.root, *self.root.rglob("*"):
            if path.is_dir():
                (self.kept / f"entries-{path.stat().st_ino}").write_text("".join(
                    f"{is_directory:d} {inode} {name}\n"
                    for name, (is_directory, inode) in entries_of(path).items()))
            else:
                shutil.copyfile(path, self.kept / f"bytes-{path.stat().st_ino}")
        with open(self.kept / "fuse", "w+b") as file:
            file.truncate(FUSE_BYTES)
            self.fuse = mmap.mmap(file.fileno(), FUSE_BYTES)
        self.mend_fuse()

    def mend_fuse(self):
        self.fuse[:] = bytes(FUSE_BYTES)
        struct.pack_into("i", self.fuse, IGNORES_SYNCS, self.ignores_syncs)

    def light_fuse(self, steps, skips_writes, trigger="*"):
        """It blows `steps` calls after the first on a path like `trigger`."""
        struct.pack_into("ii", self.fuse, STEPS_LEFT, steps, skips_writes)
        # The first byte goes last, because it is what arms the fuse.
        self.fuse[TRIGGER + 1:TRIGGER + len(trigger)] = trigger[1:].encode()
        self.fuse[TRIGGER] = ord(trigger[0])

    def has_blown(self):
        return struct.unpack_from("i", self.fuse, STEPS_LEFT)[0] < 0

    def _read(self, kind, inode):
        path = self.kept / f"{kind}-{inode}"
        return path.read_bytes() if path.exists() else b""

    def _salvage(self, inode, into, live, reaches_disk):
        """Rebuilds a directory, with each entry as it was synced or as it is now."""
        into.mkdir(mode=0o700)
        lines = (line.split(" ", 2) for line in self._read("entries", inode).decode().splitlines())
        synced = {name: (kind == "1", int(number)) for kind, number, name in lines}
        current = entries_of(live[inode])
        for name in sorted({*synced, *current}):
            if not (entry := (current if reaches_disk() else synced).get(name)):
                continue
            is_directory, child = entry
            if is_directory:
                self._salvage(child, into / name, live, reaches_disk)
            else:
                (into / name).write_bytes(mix_sectors(
                    self._read("bytes", child), live[child].read_bytes(), reaches_disk))

    def cut(self, reaches_disk):
        """Call it once every program is dead. `reaches_disk()` decides each unsynced change."""
        live = {path.stat().st_ino: path
                for path in (self.root, *self.root.rglob("*"), *self.kept.glob("unlinked-*"))}
        salvaged = self.root.with_name("salvaged")
        self._salvage(self.root.stat().st_ino, salvaged, live, reaches_disk)
        self.fuse.close()
        shutil.rmtree(self.root)
        shutil.rmtree(self.kept)
        salvaged.rename(self.root)
        self._switch_on()
