import csv
import json
import os

import pytest

from support.harness import BIN
from support.programs import running_from


class Arena:
    """Runs meadow-arena in a folder of its own, with its server's files there too."""

    def __init__(self, world):
        self.world, self.bots, self.out = world, world.folder / "bots", world.folder / "out"
        self.scratch = world.folder / "scratch"
        self.scratch.mkdir()

    def start(self, *words):
        return self.world.spawn(
            [BIN / "meadow-arena", "--jobs", 2, "--move-time", 20, "--start-time", 20, *words],
            cwd=self.world.folder, env={**os.environ, "TMPDIR": str(self.scratch)})

    def run(self, *words, status=0):
        self.last = self.start(*words)
        assert self.last.wait(120) == status, self.last.stderr()
        assert self.has_cleaned_up()
        return self.last

    def places(self, *words):
        lines = map(json.loads, self.run(*words, "--json", "--out", self.out).lines)
        return {line["name"]: line for line in lines}

    def table(self, name):
        with open(self.out / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def records(self):
        return {path.stem: path.read_text() for path in sorted(self.out.glob("games/*.txt"))}

    def has_cleaned_up(self):
        return not running_from(self.world.folder) and not any(self.scratch.iterdir())


@pytest.fixture
def arena(world):
    return Arena(world)
