"""A disk that fills, fails or hangs when it is told to, for a server started with its `env`."""
import contextlib
import os
import subprocess
from pathlib import Path


class Disk:
    def __init__(self, folder):
        self.folder = folder
        shim = folder / "faulty_disk.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", shim,
                        Path(__file__).with_name("faulty_disk.c")], check=True)
        self.env = {**os.environ, "LD_PRELOAD": str(shim), "MEADOW_DISK_FAULTS": str(folder),
                    "ASAN_OPTIONS": "verify_asan_link_order=0"}

    @contextlib.contextmanager
    def being(self, fault):
        (self.folder / fault).touch()
        try:
            yield
        finally:
            (self.folder / fault).unlink()
