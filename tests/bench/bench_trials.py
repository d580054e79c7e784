"""The trials. Each measures one server once, and names its figures."""
import json
import math
import os
import signal
import statistics
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Iterable

from bench_arena import time_moves
from bench_cluster import NODE_COUNTS, measure_failover, measure_moves, measure_spread
from bench_lab import FOREVER_S, MEADOW_DRIVERS, NODE_PEERS, Lab, Play
from bench_neighbour import visit_street
from bench_programs import Failure, Program
from bench_setup import output
from bench_soak import soak
from bench_targets import TIMED_MOVES

# A figure is a number, or a histogram of [milliseconds, count] whose rounds are pooled.
Figures = dict[str, Any]
MOVES_PER_GAME = 100
ARCHIVES = {"small": 100_000, "large": 1_000_000}


@dataclass
class Round:
    lab: Lab
    rounds: int
    _base: Play | None = field(default=None, init=False)

    @property
    def timed_moves(self) -> int:
        return self.lab.scaled(math.ceil(TIMED_MOVES / self.rounds))

    def whole_games(self, peer: str, rooms: int, games: int, rate: float = 0,
                    archive: int = 0, lua: bool = False) -> Play:
        """Rooms keep roughly in step, so a fixed time could miss the cost of ending games."""
        lab = self.lab
        rooms = lab.scaled(rooms)
        server = lab.serve(peer, data=lab.archive(archive) if archive else None,
                           flags=["--rules", Path(__file__).parent] if lua else [])
        return lab.play(peer, server, rooms, rooms * (games * MOVES_PER_GAME + 5), rate, lua=lua)

    def base(self) -> Play:
        """Meadow with 500 rooms flat out, which several rows share."""
        if not self._base:
            self._base = self.whole_games("meadow", 500, 2)
            self.lab.clear()
        return self._base


def histogram(samples_ms: Iterable[float]) -> list[tuple[float, int]]:
    return sorted(Counter(float(f"{ms:.3g}") for ms in samples_ms).items())


def cost(play: Play) -> Figures:
    return {"move_us": play.cpu_us / play.moves, "moves_per_s": play.players["moves_per_s"]}


def move(this: Round, peer: str) -> Figures:
    return cost(this.base() if peer == "meadow" else this.whole_games(peer, 500, 2))


def rooms(this: Round, peer: str) -> Figures:
    return {"base_us": cost(this.base())["move_us"], **cost(this.whole_games(peer, 5000, 1))}


def lua(this: Round, peer: str) -> Figures:
    return cost(this.whole_games(peer, 500, 2, lua=True))


def watched(this: Round, peer: str, spectators: int, rate: float, moves: int) -> Figures:
    lab = this.lab
    spectators = lab.scaled(spectators)
    play = lab.play(peer, lab.serve(peer, 2 + spectators), 1, moves, rate, spectators)
    delivered = play.spectators["deliveries"]
    # The last move may have been cut off.
    if delivered < 0.98 * (play.moves - 1) * spectators:
        raise Failure(f"{peer} made {delivered} of {play.moves * spectators} deliveries")
    figures = {"delivery_us": play.cpu_us / (delivered + 2 * play.moves), "timed": play.moves,
               "moves_per_s": play.players["moves_per_s"]}
    if peer not in NODE_PEERS:
        figures["players_ms"] = play.players["histogram"]
    return {**figures, "spectators_ms": play.spectators["spectator_histogram"]}


def fanout(this: Round, peer: str) -> Figures:
    """No target rests on the peers' latency here, and their CPU shows in a few moves."""
    return watched(this, peer, 1000, 20, this.timed_moves if peer == "meadow" else 80)


def crowd(this: Round, peer: str) -> Figures:
    return watched(this, peer, 10_000, 5, this.timed_moves)


def sync_times(lab: Lab) -> Iterable[float]:
    """Overwrites one page at a time, as a commit does in a write-ahead log that is being reused."""
    page, count = 4096, lab.scaled(1000)
    with open(lab.scratch / "trial" / "sync", "wb", buffering=0) as log:
        for _ in range(count):
            log.write(bytes(page))
        os.fsync(log.fileno())
        for i in range(count):
            data = os.urandom(page)
            began = time.monotonic()
            os.pwrite(log.fileno(), data, i * page)
            os.fdatasync(log.fileno())
            yield (time.monotonic() - began) * 1000


def latency(this: Round, peer: str) -> Figures:
    if peer == "disk":
        return {"sync_ms": histogram(sync_times(this.lab))}
    play = this.whole_games(peer, 500, 1, rate=this.base().players["moves_per_s"] / 2)
    return {**cost(play), "players_ms": play.players["histogram"], "timed": play.moves}


def memory(this: Round, peer: str) -> Figures:
    """A Node peer gets fewer connections, because it takes minutes to seat so many."""
    lab = this.lab
    count = lab.scaled(500 if peer in NODE_PEERS else 7500)
    server = lab.serve(peer)
    empty_kib = server.rss_kib()
    pace = ["--rate", count / 1.5] if peer in MEADOW_DRIVERS else []
    driver = lab.drive(peer, server, count, "--seconds", FOREVER_S, *pace)
    if peer == "relay":
        server.await_connections(2 * count)
    if peer in MEADOW_DRIVERS:
        lab.release(driver)
        time.sleep(1.5)
    grown_kib = server.rss_kib() - empty_kib
    if peer in MEADOW_DRIVERS:
        driver.signal(signal.SIGINT)
        driver.summary()
    return {"connection_kib": grown_kib / (2 * count), "connections": 2 * count}


def empty(this: Round, peer: str) -> Figures:
    server = this.lab.serve(peer)
    if peer not in MEADOW_DRIVERS:
        return {"rss_mib": server.rss_kib() / 1024}
    time.sleep(0.2)
    began_us, rest_s = server.cpu_us(), this.lab.seconds or 2
    time.sleep(rest_s)
    return {"rss_mib": server.rss_kib() / 1024,
            "idle_percent": (server.cpu_us() - began_us) / rest_s / 1e4}


def reconnect(this: Round, peer: str) -> Figures:
    lab = this.lab
    count = lab.scaled(5000)
    server = lab.serve(peer)
    began_us = server.cpu_us()
    driver = lab.drive(peer, server, count, "--seconds", FOREVER_S, "--role", "players",
                       *(["--rate", 0.001, "--seed", "bench"] if peer == "meadow" else []))
    if peer == "relay":
        server.await_connections(2 * count)
        return {"accept_us": (server.cpu_us() - began_us) / (2 * count),
                "handshake_us": float(output(lab.programs / "bench-handshake"))}
    lab.release(driver)
    # Stopped clients cannot back off, so all of them meet the new server at once.
    driver.signal(signal.SIGSTOP)
    server.kill()
    server = lab.serve(peer, address=server.address)
    with lab.profiled(peer, server):
        began_us, began = server.cpu_us(), time.monotonic()
        driver.signal(signal.SIGCONT)
        driver.expect("reseated")
        cpu_us, took_s = server.cpu_us() - began_us, time.monotonic() - began
    driver.signal(signal.SIGINT)
    summary = driver.summary()
    if summary["outages"] != 1 or summary["reconnects"] < 2 * count:
        raise driver.failure("did not lose and regain all its seats in one outage")
    return {"login_us": cpu_us / (2 * count), "reseat_s": took_s}


def archive(this: Round, size: str) -> Figures:
    lab = this.lab
    data, starts = lab.archive(ARCHIVES[size]), []
    for _ in range(9):
        server = lab.serve("meadow", data=data)
        starts.append(server.start_ms)
        server.signal(signal.SIGTERM)
        server.process.wait()
    stored = (data / "meadow.db").stat().st_size
    return {"start_ms": statistics.median(starts),
            "game_bytes": stored / lab.scaled(ARCHIVES[size]),
            **cost(this.whole_games("meadow", 500, 1, archive=ARCHIVES[size]))}


def ask(client: Program, line: str, kind: str) -> tuple[float, list[dict[str, Any]]]:
    """How many milliseconds a typed line takes, and its answers, among which must be a `kind`."""
    began = time.monotonic()
    client.send(line)
    answers = [json.loads(client.expect("{"))]
    while answers[-1]["type"] not in ("ok", "error"):
        answers.append(json.loads(client.expect("{")))
    took_ms = (time.monotonic() - began) * 1000
    if not any(answer["type"] == kind for answer in answers):
        raise client.failure(f"gave no {kind} for '{line}'")
    return took_ms, answers


def pages(client: Program, line: str, kind: str, most: int) -> Iterable[float]:
    for _ in range(most):
        took_ms, answers = ask(client, line, kind)
        yield took_ms
        if not any(answer["type"] == "more" for answer in answers):
            return
        line = "more"


def lists(this: Round, peer: str) -> Figures:
    lab = this.lab
    server = lab.serve(peer, data=lab.archive(ARCHIVES["large"]))
    lab.release(lab.drive(peer, server, lab.scaled(500), "--seconds", FOREVER_S, "--rate", 500))
    client = lab.start(lab.programs / "meadow", "--server", server.address, "--json", "--home",
                       lab.scratch / "home" / server.address, "--name", f"north{time.time():.0f}")
    client.expect("{")
    times: dict[str, list[float]] = {
        "rooms": list(pages(client, "rooms", "room", 200)),
        "leaderboard": list(pages(client, "leaderboard sboard", "standing", 200)),
        "who": list(pages(client, "who", "online", 200)),
        "profile": [], "history": [], "export": []}
    for account in range(1, lab.scaled(10_000), 100):
        times["profile"].append(ask(client, f"profile player-{account}", "standing")[0])
        took_ms, answers = ask(client, f"history player-{account}", "game")
        times["history"].append(took_ms)
        game = [answer for answer in answers if answer["type"] == "game"][-1]
        times["export"].append(ask(client, f"export {game['game_id']}", "record")[0])
    return {f"{name}_ms": histogram(samples) for name, samples in times.items()}


def arena(this: Round, subject: str) -> Figures:
    return {"turn_ms": time_moves(this.lab, subject)}


def neighbour(this: Round, peer: str) -> Figures:
    street = visit_street(this.lab)
    return {**{f"{company}_ms": moves for company, moves in street.moves_ms.items()},
            **{f"{company}_bot_ms": histogram(times) for company, times in street.bot_ms.items()},
            "timed": sum(count for _, count in street.moves_ms["beside"]),
            **street.typical_deeds()}


def pairing(this: Round, peer: str) -> Figures:
    lab, figures = this.lab, {}
    server, rounds = lab.serve(peer), min(20, math.ceil(lab.seconds or 6))
    for company in "alone", "beside":
        players = lab.drive(peer, server, lab.scaled(200), "--seconds", FOREVER_S, "--rate", 1000)
        if company == "beside":
            entrants = lab.start(lab.programs / "bench-entrants", server.address.split(":")[1],
                                 lab.scaled(1000), rounds)
            entrants.expect("holding")
        lab.release(players)
        if company == "beside":
            entrants.send("start")
            entrants.expect(f"played {rounds * (lab.scaled(1000) // 2)} games")
        else:
            time.sleep(rounds)
        players.signal(signal.SIGINT)
        summary = players.summary()
        figures[f"{company}_ms"], figures["timed"] = summary["histogram"], summary["moves"]
    return figures


EVERYONE = "meadow", "relay", *NODE_PEERS
# To save time these run in the first round only. No target rests on them, but for the long one.
ONCE = {("fanout", "boardgameio"),
        *((row, peer) for row in ("memory", "empty") for peer in EVERYONE[1:]),
        ("soak", "meadow")}
ROWS: dict[str, tuple[Callable[[Round, str], Figures], tuple[str, ...]]] = {
    "move": (move, (*EVERYONE, "websocket")),
    "rooms": (rooms, ("meadow",)),
    "lua": (lua, ("meadow", "boardgameio")),
    "fanout": (fanout, EVERYONE),
    "crowd": (crowd, ("meadow", "relay")),
    "latency": (latency, ("meadow", "relay", "disk")),
    "memory": (memory, (*EVERYONE, "websocket")),
    "empty": (empty, (*EVERYONE, "websocket")),
    "reconnect": (reconnect, ("meadow", "relay")),
    "archive": (archive, tuple(ARCHIVES)),
    "lists": (lists, ("meadow",)),
    "arena": (arena, ("meadow", "pipes")),
    "neighbour": (neighbour, ("meadow",)),
    "pairing": (pairing, ("meadow",)),
    "nodes": (lambda this, subject: measure_moves(this.lab, subject), tuple(NODE_COUNTS)),
    "spread": (lambda this, _: measure_spread(this.lab), ("meadow",)),
    "failover": (lambda this, _: measure_failover(this.lab), ("meadow",)),
    "soak": (lambda this, _: soak(this.lab), ("meadow",)),
}
