"""The row `soak`: ten minutes of everything at once, to show that memory levels off."""
import json
import signal
import statistics
import time
import urllib.request
from collections import Counter

from bench_lab import FOREVER_S, Lab
from bench_programs import Failure, Program
from bench_setup import ROOT

LENGTH_S, ENTRANTS = 600, 8
ROOMS = "--spectators", 2, "--churn", 5, "--seconds", FOREVER_S, "--json"


class Fair:
    """One server, and all that goes on there."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.server = lab.serve("meadow", flags=("--http", "127.0.0.1:0", "--web-play", "--rules",
                                                 ROOT / "docs" / "examples" / "games"))
        self.web = self.server.expect("http on ").split()[-1]
        self.deeds: Counter[str] = Counter()
        self.loads = [self.load("meadow-load", self.server.address, "mix", 200, 1000),
                      self.load("bench-websocket-load", self.web, "mix", 200, 1000),
                      self.load("meadow-load", self.server.address, "reversi", 20, 50),
                      self.load("bench-websocket-load", self.web, "liars", 20, 50)]

    def load(self, program: str, address: str, game: str, rooms: int, rate: int) -> Program:
        driver = self.lab.start(self.lab.programs / program, "--server", address, "--game", game,
                                "--rooms", self.lab.scaled(rooms), "--rate", rate, *ROOMS)
        driver.expect("running")
        return driver

    def client(self, program: str, name: str, *words: object) -> Program:
        return self.lab.start(self.lab.programs / program, "--server", self.server.address,
                              "--home", self.lab.scratch / "trial" / name, "--name", name, *words)

    def organise(self, *words: object) -> dict[str, object]:
        organiser = self.client("meadow", "organiser", "--json", "tournament", *words)
        return dict(json.loads(organiser.expect('{"type":"tournament"')))

    def hold_tournament(self) -> None:
        name = f"cup-{self.deeds['tournaments']}"
        self.organise("create", name, "graze", "--format", "swiss", "--rounds", 3)
        bots = [self.client("meadow-bot", f"bot-{i}", "--level", "easy", "tournament", name)
                for i in range(ENTRANTS)]
        while self.organise("show", name)["entrants"] != ENTRANTS:
            time.sleep(0.2)
        self.organise("start", name)
        for bot in bots:
            if bot.process.wait(LENGTH_S):
                raise bot.failure("did not finish its tournament")
        self.deeds["tournaments"] += 1

    def browse(self) -> None:
        """Opens a stream of each room on the first page, and drops it after its first board."""
        with urllib.request.urlopen(f"http://{self.web}/api/rooms") as answer:
            rooms = [room["room"] for room in json.load(answer)["rooms"]]
        for room in (room for room in rooms if not room.startswith("cup-")):
            with urllib.request.urlopen(f"http://{self.web}/watch/{room}?follow") as stream:
                self.deeds["streams"] += bool(stream.readline())

    def close(self) -> None:
        for load in self.loads:
            load.signal(signal.SIGINT)
            summary = load.summary()
            self.deeds.update({name: summary[name] for name in ("moves", "games", "reconnects")})


def soak(lab: Lab) -> dict[str, float]:
    fair, length_s = Fair(lab), lab.seconds or LENGTH_S
    fifths: list[list[float]] = [[] for _ in range(5)]
    began = time.monotonic()
    while (fifth := int((time.monotonic() - began) / length_s * 5)) < 5:
        fifths[fifth].append(fair.server.rss_kib() / 1024)
        fair.hold_tournament()
        fair.browse()
        time.sleep(1)
    fair.close()
    if not all(fifths):
        raise Failure("a tournament took more than a fifth of the time")
    return {**{f"fifth{i + 1}_mib": statistics.median(mib) for i, mib in enumerate(fifths)},
            **{f"all_{deed}": count for deed, count in fair.deeds.items()}}
