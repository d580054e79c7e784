"""Nothing that anyone saw is lost to a power cut, which discards writes that kill -9 keeps."""
import contextlib
import os
import random
import shutil
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.harness import BIN, World, wait_until
from support.operating import ctl
from support.power_supply import PowerSupply, build_shim
from support.witnesses import TERMS, Pair, Sightings

CUTS = int(os.environ.get("MEADOW_POWER_CUTS", 10))
FIRST_SEED = int(os.environ.get("MEADOW_POWER_SEED", 1))
TRUST = "--trust", "127.0.0.1"

# For each moment to cut at: the path that lights the fuse, and about how many calls the moment
# lasts, with its writes and without.
MOMENTS = {
    "first start": ("*", 130, 26),
    "recovery": ("*", 50, 13),
    "play": ("*", 1500, 200),
    "checkpoint": ("*/meadow.db", 60, 5),
    "backup": ("*.partial-*", 60, 8),
    "shutdown": ("*/meadow.db", 40, 6),
}
STARTS = "first start", "recovery"
AFTER_FIRST_PLAY = "play", "checkpoint", "checkpoint", "start", "start", "backup", "shutdown"
# The share of the unsynced sectors, sizes and names that reach the disk anyway.
LUCK = 0, 0, 0.1, 0.5, 0.9


class Machine:
    """One disk with a server on it, and its players."""

    def __init__(self, world, shim, seed, ignores_syncs=False):
        self.world, self.chance = world, random.Random(seed)
        self.power = PowerSupply(world.folder, shim, ignores_syncs)
        self.data = self.power.root / "srv" / "meadow"
        self.sightings = Sightings()
        self.pairs = [Pair(game, self.sightings, random.Random(seed)) for game in TERMS]
        self.promised_backups = set()

    def light_fuse(self, moment):
        trigger, *lengths = MOMENTS[moment]
        skips_writes = self.chance.random() < 0.5
        self.power.light_fuse(self.chance.randrange(lengths[skips_writes]), skips_writes, trigger)

    def back_up(self):
        file = self.power.root / f"{len(self.world.programs)}.backup"
        backup = self.world.spawn([BIN / "meadowctl", "--data", self.data, "backup", file],
                                  env=self.power.env)
        assert backup.wait() in (0, -signal.SIGKILL), backup.stderr()
        if backup.wait() == 0:
            self.promised_backups.add(file)

    def await_results(self, count):
        wanted = self.sightings.counts()["results"] + count
        wait_until(lambda: self.sightings.counts()["results"] >= wanted, "games to end")

    def run_until(self, moment):
        """Returns the moment that the server died in: a fuse may outlast its start."""
        if moment == "start":
            moment = "recovery" if (self.data / "server.key").exists() else "first start"
            self.light_fuse(moment)
        server = self.world.spawn([BIN / "meadowd", "--data", self.data, "--listen", "127.0.0.1:0",
                                   *TRUST], env=self.power.env)
        wait_until(lambda: server.lines or server.process.poll(), "a start", every_s=0.002)
        if not server.lines:
            assert self.power.has_blown(), server.stderr()
            return moment
        port = int(server.lines[0].rsplit(":", 1)[1])
        with ThreadPoolExecutor() as pool, contextlib.ExitStack() as at_the_end:
            at_the_end.callback(server.kill)
            games = [pool.submit(pair.play_until_cut_off, port) for pair in self.pairs]
            if moment not in STARTS:
                self.await_results(1)
                self.light_fuse(moment)
            if moment == "shutdown":
                server.process.terminate()
            if moment == "backup":
                self.back_up()
            else:
                assert server.wait() == 0 or self.power.has_blown(), server.stderr()
        for game in games:
            game.result()
        return "play" if moment in STARTS else moment

    def check(self):
        """Works on a copy, so that the next start still has to recover."""
        copy = self.world.folder / "copy"
        if self.data.exists():
            shutil.copytree(self.data, copy)
        server = self.world.server(*TRUST, data=copy)
        losses = list(self.sightings.losses(server.port))
        assert not losses, "\n".join(losses)
        ctl(copy, "check")
        server.kill()
        for backup in {*self.promised_backups, *self.power.root.glob("*.backup")}:
            ctl(copy, "check", backup)
        shutil.rmtree(copy)

    def suffer_cut(self, moment, luck):
        moment = self.run_until(moment)
        self.power.cut(lambda: self.chance.random() < luck)
        self.check()
        return moment

    def live(self):
        """Yields the moment of each of ten cuts."""
        later = self.chance.sample(AFTER_FIRST_PLAY, len(AFTER_FIRST_PLAY))
        for moment in "start", "start", "play", *later:
            # What a killed server left unsynced is there for the next one to show, and to lose.
            if self.chance.random() < 0.25:
                self.run_until(self.chance.choice(("start", moment)))
                self.power.mend_fuse()
            yield self.suffer_cut(moment, self.chance.choice(LUCK))


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    return build_shim(tmp_path_factory.mktemp("shim"))


def test_what_clients_saw_comes_back_after_each_power_cut(tmp_path, shim):
    cuts, seen, seed = Counter(), Counter(), FIRST_SEED
    while cuts.total() < CUTS:
        (folder := tmp_path / f"seed-{seed}").mkdir()
        with contextlib.closing(World(folder)) as world:
            machine = Machine(world, shim, seed)
            cuts.update(machine.live())
        seen.update(machine.sightings.counts())
        shutil.rmtree(folder)
        seed += 1
    print(f"{cuts.total()} cuts: {dict(cuts)}. Seen, and not lost: {dict(seen)}")
    assert seen["moves"] > CUTS and seen["results"] and seen["accounts"]


def test_a_data_directory_that_was_only_just_made_outlasts_a_cut(world, shim):
    """As by an operator's mkdir, or by a first start that was killed before it could sync."""
    machine = Machine(world, shim, FIRST_SEED)
    machine.data.mkdir(parents=True)
    machine.suffer_cut("play", luck=0)


def test_that_check_fails_when_syncs_do_nothing(world, shim):
    with pytest.raises(AssertionError) as failure:
        Machine(world, shim, FIRST_SEED, ignores_syncs=True).suffer_cut("play", luck=0)
    for loss in "the key", "the account", "a move", "the result":
        assert f"lost {loss}" in str(failure.value)
