"""Runs any of the servers under its own driver, and measures all of them alike."""
import os
import shutil
import signal
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Protocol, Sequence

from bench_programs import PATIENCE_S, Failure, Program, Server
from bench_setup import CACHE, Seeder, seeded_database, todays_seeder

NODE_PEERS = "colyseus", "boardgameio"
MEADOW_DRIVERS = {"meadow": "meadow-load", "websocket": "bench-websocket-load"}
FOREVER_S = 86400
# No one reaches this score, so every game fills the board, as the peers' games do.
FULL_BOARD = "--game", "sboard", "--target", 285
FULL_BOARD_IN_LUA = "--game", "sboard-lua", "--option", "target=285"
# They are slow, and start no new games, so a few seconds show their cost.
NODE_SECONDS = 3


class Reachable(Protocol):
    address: str


@dataclass
class Play:
    """What one stretch of play cost the server, and what the drivers saw."""
    cpu_us: float
    players: dict[str, Any]
    spectators: dict[str, Any]

    @property
    def moves(self) -> int:
        if not self.players["moves"]:
            raise Failure("no move was made")
        return int(self.players["moves"])


class Lab:
    def __init__(self, programs: Path, node: Path | None, scratch: Path, scale: float,
                 seconds: float | None, profiles: Path | None) -> None:
        self.programs, self.node, self.scratch = programs, node, scratch
        self.scale, self.seconds, self.profiles = scale, seconds, profiles
        self.meadowd, self.trial = programs / "meadowd", ""
        self.seeder: Seeder = todays_seeder(programs)
        self._running: list[Program] = []

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def start(self, *command: object) -> Program:
        self._running.append(Program(command))
        return self._running[-1]

    def serve(self, peer: str, room_size: int = 2, data: Path | None = None,
              address: str = "127.0.0.1:0", trust: str = "127.0.0.0/8",
              flags: Sequence[object] = ()) -> Server:
        command: list[object] = [self.node, CACHE / "peers" / f"{peer}-server.js"]
        if peer == "relay":
            command = [self.programs / "bench-relay", room_size]
        if peer in MEADOW_DRIVERS:
            command = [self.meadowd, "--data", data or self.scratch / "trial",
                       "--listen", address, "--trust", trust, *flags]
        if peer == "websocket":
            # Or HTTP would keep a third of the open files for itself.
            command += ["--http", "127.0.0.1:0", "--web-play", "--set", "http.connections=1000"]
        server = Server(command)
        self._running.append(server)
        if peer == "websocket":
            server.address = server.expect("http on ").split()[-1]
        return server

    def drive(self, peer: str, server: Reachable, rooms: int, *flags: object,
              lua: bool = False) -> Program:
        """Returns once every client is seated. They then wait for `release`."""
        command: list[object] = [self.node, CACHE / "peers" / "drive.js", peer]
        if peer == "relay":
            command = [self.programs / "bench-relay-load"]
        if peer in MEADOW_DRIVERS:
            command = [self.programs / MEADOW_DRIVERS[peer],
                       *(FULL_BOARD_IN_LUA if lua else FULL_BOARD)]
        driver = self.start(*command, "--server", server.address, "--rooms", rooms, "--json",
                            "--hold", *flags)
        driver.expect("holding")
        return driver

    @staticmethod
    def release(driver: Program) -> None:
        driver.signal(signal.SIGUSR2)
        driver.expect("running")

    def length(self, peer: str, moves: int) -> list[object]:
        if self.seconds or peer in NODE_PEERS:
            return ["--seconds", self.seconds or NODE_SECONDS]
        return ["--seconds", FOREVER_S, "--moves", moves]

    @contextmanager
    def profiled(self, peer: str, server: Server) -> Iterator[None]:
        if not self.profiles or peer not in MEADOW_DRIVERS:
            yield
            return
        perf = self.start("perf", "record", "-g", "-F", 999, "-p", server.process.pid,
                          "-o", self.profiles / f"{self.trial}.perf")
        time.sleep(1)  # It does not say when it has attached.
        yield
        if perf.process.poll():
            raise perf.failure("could not record")
        perf.signal(signal.SIGINT)
        perf.process.wait()

    def play(self, peer: str, server: Server, rooms: int, moves: int, rate: float = 0,
             spectators: int = 0, lua: bool = False) -> Play:
        """Spectators have a process of their own, so that they do not delay the players."""
        shared: list[object] = ["--spectators", spectators] if spectators else []
        if rate and rooms > 1 and peer != "relay":
            shared += ["--stagger"]
        if spectators and peer != "relay":
            shared += ["--timings", self.scratch / "trial" / "timings"]
        if spectators and peer == "meadow":
            shared += ["--seed", server.address]  # It also picks the gaps, so it must vary.
        players = self.drive(peer, server, rooms, *shared, *self.length(peer, moves),
                             *(["--rate", rate] if rate else []),
                             *(["--role", "players"] if spectators else []), lua=lua)
        crowd = None
        if spectators:
            crowd = self.drive(peer, server, rooms, *shared, "--role", "spectators",
                               "--seconds", FOREVER_S)
            self.release(crowd)
        if peer == "relay":
            server.await_connections(rooms * (2 + spectators))
        expected_s = self.seconds or (moves / rate if rate else 0)
        with self.profiled(peer, server):
            self.release(players)
            began_us = server.cpu_us()
            summary = players.summary(2 * (PATIENCE_S + expected_s))
            if crowd:
                time.sleep(0.5)  # The last move is still on its way to them.
            cpu_us = server.cpu_us() - began_us
        if crowd:
            crowd.signal(signal.SIGINT)
        return Play(cpu_us, summary, crowd.summary() if crowd else {})

    def stock(self, data: Path, games: int, accounts: int) -> Path:
        """Makes a data directory with this many games, and an open room for each account."""
        seeded = seeded_database(self.seeder, self.scaled(games), self.scaled(accounts))
        data.mkdir(mode=0o700)
        shutil.copyfile(seeded, data / "meadow.db")
        with open(data / "meadow.db", "rb") as copy:
            os.fsync(copy.fileno())
        return data

    def archive(self, games: int) -> Path:
        """A data directory with this many games and 10,000 rooms, which lasts the whole run."""
        data = self.scratch / f"archive-{games}-{self.seeder.name}"
        return data if data.exists() else self.stock(data, games, 10_000)

    def clear(self) -> None:
        """Servers go first, so that closed connections hold their port and not the clients'."""
        for program in self._running:
            program.kill()
        self._running.clear()
        shutil.rmtree(self.scratch / "trial", ignore_errors=True)
        (self.scratch / "trial").mkdir(mode=0o700)
