"""The row `neighbour`: the same players, alone and then beside an account that does its worst."""
import json
import signal
import statistics
import time
from typing import Any

from bench_lab import FULL_BOARD, Lab
from bench_programs import PATIENCE_S, Program, Server

GAMES, ACCOUNTS = 200_000, 2000
ROOMS, MOVES_PER_S, STRETCH_S, TURNS = 200, 200, 3, 2
# Fewer than the 50 that end a game.
MOVES_AGAINST_BOT = 40
# What the server's first answers to the neighbour take is no part of a steady state.
WARM_UP_S = 1
# It must keep nine tenths of its connections and streams, and get some of everything else done.
MUST_EXCEED = {"held": 900, "streams": 162, "lookups_per_s": 0, "bot_moves_per_s": 0, "gardens": 0,
               "chats": 0, "challenges": 0, "logins_per_s": 0, "http_lookups_per_s": 0}


def await_turn(client: Program) -> str:
    """A legal move, once it is the client's turn."""
    return str(json.loads(client.expect('{"type":"your_turn"'))["legal"][0])


def time_easy_bot(client: Program, move: str, length_s: float) -> list[float]:
    """Milliseconds from each typed move until the bot's answer."""
    samples: list[float] = []
    end = time.monotonic() + length_s
    while len(samples) < MOVES_AGAINST_BOT and (began := time.monotonic()) < end:
        client.send(move)
        move = await_turn(client)
        samples.append((time.monotonic() - began) * 1000)
        time.sleep(length_s / MOVES_AGAINST_BOT)
    return samples


def await_rest(server: Server) -> None:
    """Until the server has finished whatever the last neighbour left in its queues."""
    deadline, glance_s = time.monotonic() + PATIENCE_S, 0.25
    while time.monotonic() < deadline:
        began_us = server.cpu_us()
        time.sleep(glance_s)
        if server.cpu_us() - began_us < 0.02 * glance_s * 1e6:
            return
    raise server.failure("never came to rest")


class Street:
    """One server, with the default limits for every address but the players'."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.length_s = lab, lab.seconds or STRETCH_S
        data = lab.stock(lab.scratch / "trial" / "data", GAMES, ACCOUNTS)
        self.server = lab.serve("meadow", data=data, trust="127.0.0.1",
                                flags=("--http", "127.0.0.1:0"))
        self.http_address = self.server.expect("http on ").split()[-1]
        self.moves_ms: dict[str, list[Any]] = {"alone": [], "beside": []}
        self.bot_ms: dict[str, list[float]] = {"alone": [], "beside": []}
        self.deeds: list[dict[str, float]] = []

    def start_neighbour(self, name: str, victim: str) -> Program:
        ports = (address.split(":")[1] for address in (self.server.address, self.http_address))
        neighbour = self.lab.start(self.lab.programs / "bench-neighbour", *ports, name, victim,
                                   self.lab.scaled(ACCOUNTS))
        neighbour.expect("running")
        time.sleep(WARM_UP_S)
        return neighbour

    def note_deeds(self, neighbour: Program, server_percent: float) -> None:
        neighbour.signal(signal.SIGINT)
        deeds = neighbour.summary()
        if lacking := [f"{deed} = {deeds[deed]}" for deed, floor in MUST_EXCEED.items()
                       if deeds[deed] <= floor]:
            raise neighbour.failure(f"had only {', '.join(lacking)}, so it was no test")
        self.deeds.append({**deeds, "server_cpu_percent": server_percent})

    def play(self, turn: int, company: str) -> None:
        lab, server, name = self.lab, self.server, f"{company}-{turn}"
        players = lab.drive("meadow", server, lab.scaled(ROOMS), "--seconds", self.length_s,
                            "--rate", MOVES_PER_S)
        client = lab.start(lab.programs / "meadow", "--server", server.address, "--json", "--home",
                           lab.scratch / "trial" / "home", "--name", name,
                           "play", *FULL_BOARD[1:], "--bot", "easy")
        move = await_turn(client)
        await_rest(server)
        neighbour = self.start_neighbour(f"pest-{turn}", name) if company == "beside" else None
        lab.release(players)
        began, began_us = time.monotonic(), server.cpu_us()
        self.bot_ms[company] += time_easy_bot(client, move, self.length_s)
        self.moves_ms[company] += players.summary()["histogram"]
        if neighbour:
            self.note_deeds(neighbour,
                            (server.cpu_us() - began_us) / (time.monotonic() - began) / 1e4)
        client.kill()

    def typical_deeds(self) -> dict[str, float]:
        return {name: statistics.median(deeds[name] for deeds in self.deeds)
                for name in self.deeds[0]}


def visit_street(lab: Lab) -> Street:
    street = Street(lab)
    with lab.profiled("meadow", street.server):
        for turn in range(TURNS):
            street.play(turn, "alone")
            street.play(turn, "beside")
    return street
