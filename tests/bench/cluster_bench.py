#!/usr/bin/python3
"""Measures a cluster's CPU per move and its failover, and prints the tables of docs/cluster.md."""
# mypy: allow-untyped-calls
import json
import os
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.clustering import REAL_LEASE_MS, Cluster, Load  # noqa: E402
from support.harness import BIN, World, wait_until  # noqa: E402

ROUNDS, ROOMS, CROWD_ROOMS, SECONDS = 3, 500, 1000, 4


@contextmanager
def running(count: int, wired: bool = False) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder))
        cluster = Cluster(world)
        try:
            cluster.start(count, wired, balanced=True, lease_ms=REAL_LEASE_MS)
            yield cluster
        finally:
            cluster.close()
            world.close()


def cpu_us(pid: int) -> float:
    """Of all its threads, and its children's."""
    total = 0.0
    for task in Path(f"/proc/{pid}/task").iterdir():
        total += int((task / "schedstat").read_text().split()[0]) / 1000
        total += sum(cpu_us(int(child)) for child in (task / "children").read_text().split())
    return total


def cost(count: int) -> list[float]:
    with running(count) as cluster:
        parts = [[node.pid for node in cluster.nodes], [cluster.postgres.process.pid],
                 [cluster.nats.process.pid], [cluster.balancer.process.pid]]
        load = cluster.world.spawn([
            BIN / "meadow-load", "--server", cluster.address, "--game", "sboard", "--target", 285,
            "--rooms", ROOMS, "--seconds", SECONDS, "--json"])
        wait_until(lambda: "running" in load.stderr(), "the load")
        before = [sum(map(cpu_us, pids)) for pids in parts]
        time.sleep(SECONDS)
        used = [sum(map(cpu_us, pids)) - start for pids, start in zip(parts, before)]
        if load.wait() != 0:
            sys.exit(load.stderr())
        summary = json.loads(load.lines[-1])
        return [summary["moves_per_s"], *(us / summary["moves"] for us in used)]


def failover_s(strike: Callable[[Any], object]) -> float:
    """From a fault on the room's node until the opponent has a move typed just after it."""
    with running(3, wired=True) as cluster:
        north = cluster.world.client(cluster, "north", "--json", "play", "graze", "--room", "lawn")
        north.expect("state")
        south = cluster.world.client(cluster, "south", "--json", "join", "lawn")
        north.expect("your_turn")
        time.sleep(cluster.lease_s)
        owner = cluster.busiest()
        began = time.monotonic()
        strike(owner)
        north.send("1b")
        south.expect("your_turn")
        taken = time.monotonic() - began
        owner.kill()
        return taken


def crowd_failover_s() -> float:
    """From the first lost connection until every client of a busy cluster is seated again."""
    with running(3) as cluster:
        load = Load(cluster, rooms=CROWD_ROOMS, rate=1000)
        time.sleep(cluster.lease_s)
        cluster.busiest().kill()
        wait_until(lambda: "reseated" in load.program.stderr(), "everyone to be seated", 120)
        return float(load.finish()["outage_ms"]) / 1000


FAULTS: dict[str, Callable[[Any], object]] = {
    "`kill -9`": lambda node: node.kill(),
    "Frozen with SIGSTOP": lambda node: os.kill(node.pid, signal.SIGSTOP),
    "Cut off from PostgreSQL": lambda node: node.wires[0].cut(),
    "Cut off from NATS": lambda node: node.wires[1].cut(),
    "Drained": lambda node: node.stop(),
}


def main() -> None:
    print("| Nodes | Moves a second | Nodes' CPU | PostgreSQL | NATS | HAProxy |")
    print("|---" * 6 + "|")
    rounds = [[cost(count) for count in (1, 2, 3)] for _ in range(ROUNDS)]
    for count, runs in enumerate(zip(*rounds), 1):
        rate, *cpu = map(statistics.median, zip(*runs))
        print(f"| {count} | {rate:,.0f} | " + " | ".join(f"{us:.1f} µs" for us in cpu) + " |")
    print("\n| The room's node is | Median | Slowest |\n|---|---|---|")
    trials = {name: partial(failover_s, strike) for name, strike in FAULTS.items()}
    trials[f"`kill -9`, among {CROWD_ROOMS:,} rooms in play"] = partial(crowd_failover_s)
    for name, trial in trials.items():
        times = [trial() for _ in range(ROUNDS)]
        print(f"| {name} | {statistics.median(times):.1f} s | {max(times):.1f} s |", flush=True)


if __name__ == "__main__":
    main()
