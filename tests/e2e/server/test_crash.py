"""No move that anyone saw is lost to kill -9, or is sent before it is on disk."""
import os
import random
import re
import shutil
import signal
from pathlib import Path

import pytest

from support.circuit import SETTINGS, Circuit
from support.harness import wait_until
from support.load import finish
from support.operating import ctl
from support.table import X_WINS, Table
from support.web import Site

ROUNDS = int(os.environ.get("MEADOW_CRASH_ROUNDS", 8))
TRAFFIC = ("--game", "mix", "--rooms", 6, "--spectators", 1, "--tick", 20)
LUA_TRAFFIC = [("--game", game, "--players", 3, "--rooms", 1, "--spectators", 1)
               for game in ("liars", "prizes")]


def kill_after(server, calls, or_when):
    wait_until(lambda: server.reads_and_writes() >= calls or or_when(), "the server to get on",
               every_s=0.0005)
    server.kill()


@pytest.mark.threads
def test_what_clients_saw_comes_back_after_each_kill(world):
    chance = random.Random(1)
    site = Site(world, "--trust", "127.0.0.1", settings=SETTINGS)
    server = site.server
    calls_to_start = server.reads_and_writes()
    loads = [world.load(server, *traffic) for traffic in (TRAFFIC, *LUA_TRAFFIC)]
    with Circuit(site.port) as circuit:
        for done in range(ROUNDS):
            circuit.await_play()
            kill_after(server, server.reads_and_writes() + chance.randrange(2000),
                       or_when=lambda: any(load.process.poll() for load in loads))
            if done % 4 == 3:  # Again, at about the time that it is recovering.
                server.launch()
                kill_after(server, chance.randrange(calls_to_start),
                           or_when=lambda: server.program.lines)
            server.start()
            for load in loads:
                wait_until(lambda: load.stderr().count("reseated") > done or load.process.poll(),
                           f"every client to return from kill {done}")
        print(tournaments := circuit.finish())
    assert tournaments["reconnects"] > 0
    for figures in map(finish, loads):
        print(figures)
        assert figures["errors"] == 0 and figures["outages"] == ROUNDS < figures["moves"]
    assert ctl(server.data, "check")[0]["damaged"] == 0


def test_that_check_notices_lost_moves(world):
    server = world.server("--trust", "127.0.0.1")
    load = world.load(server, *TRAFFIC)
    server.kill()
    (world.folder / "earlier").mkdir()
    for file in filter(Path.is_file, server.data.iterdir()):
        shutil.copy(file, world.folder / "earlier")
    server.start()
    wait_until(lambda: re.search(r"reseated.*\n.*\n.* [1-9]\d* moves/s", load.stderr(), re.S),
               "more moves")
    server.kill()
    server.data = world.folder / "earlier"
    server.start()
    wait_until(lambda: "lost" in load.stderr(), "the loss to be reported")
    load.process.send_signal(signal.SIGINT)
    load.process.send_signal(signal.SIGTERM)
    assert load.wait() == 1


def steps_in(trace):
    """A letter for each request Read, log Write, finished Sync and Transmission, in order."""
    steps, begun = "", {}
    for line in trace.splitlines():
        thread, call = line.split(maxsplit=1)
        if re.match(r"(write|writev|sendto|sendmsg)\(\d+<socket", call):
            steps += "T"
        if call.endswith("<unfinished ...>"):
            begun[thread] = call
            continue
        if call.startswith("<..."):
            call = begun.pop(thread, "") + call
        for letter, pattern in (("R", r"(read|recvfrom)\(\d+<socket.* = [1-9]"),
                                ("W", r"pwrite64\(\d+<[^>]*-wal>"),
                                ("S", r"f(data)?sync\(\d+<[^>]*-wal>.* = 0")):
            steps += letter * bool(re.match(pattern, call))
    return steps


def test_each_move_is_written_and_synced_before_anything_is_sent(world):
    trace = world.folder / "trace"
    # The sync is slowed, so a send that did not wait for it would overtake it.
    strace = ["strace", "-D", "-f", "-qq", "-y", "-s", "16", "-o", trace,
              "-e", "trace=read,recvfrom,write,writev,sendto,sendmsg,pwrite64,fsync,fdatasync",
              "-e", "inject=fsync,fdatasync:delay_enter=30ms"]
    # LeakSanitizer cannot work in a process that is being traced.
    server = world.server(wrapper=strace, env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    table = Table(server)
    table.play(*X_WINS)
    wait_until(lambda: re.search(r"(RW+S[WS]*TT){5}$", steps_in(trace.read_text())),
               "five moves, each read, written, synced and only then sent to two players")
    assert steps_in(trace.read_text().split("listening on")[0]).endswith("WS")
