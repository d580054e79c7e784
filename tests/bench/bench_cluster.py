"""The rows `nodes`, `spread` and `failover`: nodes on PostgreSQL and NATS, behind HAProxy."""
# mypy: allow-untyped-calls
import os
import shutil
import signal
import sys
import time
import urllib.request
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Callable, Iterator

from bench_lab import FOREVER_S, Lab
from bench_programs import Failure, Server
from bench_setup import ROOT

sys.path.append(str(ROOT / "tests"))
from support.engines import Nats, Postgres, Wire, accepts, free_port  # noqa: E402
from support.harness import wait_until  # noqa: E402

NODE_COUNTS = {"one_node": 1, "three_nodes": 3}
ROOMS, MOVES_PER_ROOM = 500, 205
PAIRED_GAMES = 150
CROWD_ROOMS, CROWD_MOVES_PER_S = 1000, 1000
# A node judges others only once it has run for half a lease.
STEADY_S = 2
# With no client cut off for this long, a failover is over.
CALM_S = 3


def is_ready(http_port: int) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(f"http://127.0.0.1:{http_port}/readyz"):
        return True
    return False


def family_cpu_us(pid: int) -> float:
    """Of all its threads, and its children's."""
    total = 0.0
    with suppress(FileNotFoundError, ProcessLookupError):  # PostgreSQL's workers come and go.
        for task in Path(f"/proc/{pid}/task").iterdir():
            total += int((task / "schedstat").read_text().split()[0]) / 1000
            total += sum(map(family_cpu_us, map(int, (task / "children").read_text().split())))
    return total


class Site:
    """With default settings. If `wired`, the first node reaches the engines by wires to be cut."""

    def __init__(self, lab: Lab, cleanup: ExitStack, count: int, wired: bool) -> None:
        self.lab, self.postgres = lab, Postgres()
        cleanup.callback(self.postgres.close)
        self.nats = Nats(lab.scratch / "trial")
        cleanup.callback(self.nats.close)
        self.wires = [Wire(self.postgres.port), Wire(self.nats.port)] if wired else []
        for wire in self.wires:
            cleanup.callback(wire.close)
        self.http_ports = [free_port() for _ in range(count)]
        self.nodes = [self.start_node(index) for index in range(count)]
        for port in self.http_ports:
            wait_until(lambda: is_ready(port), "a node to be ready")
        self.start_balancer()

    def start_node(self, index: int) -> Server:
        ports = [wire.port for wire in self.wires if index == 0] or [None, None]
        return self.lab.serve(
            "meadow", data=self.lab.scratch / "trial" / f"node-{index}",
            flags=["--postgres", self.postgres.uri(ports[0]), "--nats", self.nats.url(ports[1]),
                   "--http", f"127.0.0.1:{self.http_ports[index]}",
                   "--set", "server.proxy_from=127.0.0.1"])

    def start_balancer(self) -> None:
        http_port = free_port()
        self.address = f"127.0.0.1:{free_port()}"
        variables = [f"PLAYERS={self.address}", f"HTTP=127.0.0.1:{http_port}"]
        for number in 1, 2, 3:
            index = (number - 1) % len(self.nodes)
            variables += [f"PLAYERS_{number}={self.nodes[index].address.split(':')[1]}",
                          f"HTTP_{number}={self.http_ports[index]}"]
        haproxy = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")
        self.balancer = self.lab.start("env", *variables, haproxy, "-db", "-f",
                                       ROOT / "deploy" / "haproxy.cfg")
        wait_until(lambda: accepts(http_port), "HAProxy")

    def cpu_us(self) -> dict[str, float]:
        return {"move_us": sum(node.cpu_us() for node in self.nodes),
                "postgres_us": family_cpu_us(self.postgres.process.pid),
                "nats_us": family_cpu_us(self.nats.process.pid),
                "haproxy_us": family_cpu_us(self.balancer.process.pid)}

    def count_commits(self) -> int:
        return int(self.postgres.ask("SELECT sum(batches) FROM nodes")[0])


@contextmanager
def open_site(lab: Lab, count: int, wired: bool = False) -> Iterator[Site]:
    with ExitStack() as cleanup:
        try:
            yield Site(lab, cleanup, count, wired)
        except AssertionError as timeout:
            raise Failure(str(timeout)) from timeout


def measure_moves(lab: Lab, subject: str) -> dict[str, float]:
    with open_site(lab, NODE_COUNTS.get(subject, 3)) as site:
        rooms = lab.scaled(ROOMS)
        players = lab.drive("meadow", site, rooms, *lab.length("meadow", rooms * MOVES_PER_ROOM))
        with lab.profiled("meadow", site.nodes[-1]):
            commits, began = site.count_commits(), site.cpu_us()
            lab.release(players)
            summary = players.summary()
            ended, commits = site.cpu_us(), site.count_commits() - commits
        if summary["reconnects"]:
            raise players.failure("lost connections, whose sign-ins would count as moves")
        return {**{part: (ended[part] - began[part]) / summary["moves"] for part in began},
                "moves_per_s": summary["moves_per_s"], "commit_moves": summary["moves"] / commits}


def measure_spread(lab: Lab) -> dict[str, float]:
    with open_site(lab, 3) as site:
        games = lab.scaled(PAIRED_GAMES)
        players = [lab.start(lab.programs / "meadow", "--server", site.address, "--json", "--home",
                             lab.scratch / "trial" / f"home-{number}", "--name", f"player-{number}",
                             "play", "graze") for number in range(2 * games)]

        def owners() -> list[str]:
            return list(site.postgres.ask("SELECT owner FROM rooms WHERE in_lobby = 0"))
        wait_until(lambda: len(owners()) == games, "everyone to be paired", every_s=0.2)
        if any(player.process.poll() is not None for player in players):
            raise Failure("a player's client has exited")
        return {"busiest_percent": 100 * max(Counter(owners()).values()) / games}


FAULTS: dict[str, Callable[[Site], object]] = {
    "killed_s": lambda site: site.nodes[0].kill(),
    "frozen_s": lambda site: site.nodes[0].signal(signal.SIGSTOP),
    "without_postgres_s": lambda site: site.wires[0].cut(),
    "without_nats_s": lambda site: site.wires[1].cut(),
}


def time_failover(lab: Lab, fault: str) -> float:
    """From a fault on the lobby's node until every client is back in its room."""
    with open_site(lab, 3, wired=fault.startswith("without")) as site:
        crowd = lab.drive("meadow", site, lab.scaled(CROWD_ROOMS), "--spectators", 1,
                          "--rate", lab.scaled(CROWD_MOVES_PER_S), "--seconds", FOREVER_S)
        lab.release(crowd)
        time.sleep(STEADY_S)
        struck = time.monotonic()
        FAULTS[fault](site)
        crowd.expect("reseated")
        taken_s = time.monotonic() - struck
        with suppress(Failure):
            while crowd.expect("reseated", CALM_S):
                taken_s = time.monotonic() - struck
        crowd.signal(signal.SIGINT)
        crowd.summary()
        return taken_s


def measure_failover(lab: Lab) -> dict[str, float]:
    figures = {}
    for fault in FAULTS:
        figures[fault] = time_failover(lab, fault)
        lab.clear()
    return figures
