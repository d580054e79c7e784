"""The targets, and the statistics by which results are held to them."""
import statistics
from collections import Counter
from dataclasses import dataclass
from typing import Any, Callable

TIMED_MOVES = 1000
# The subject that stands for the build of --against.
BASELINE = "baseline"
# For each row: its settings, and under "rounds" a map from "SUBJECT.FIGURE" for each round.
Results = dict[str, dict[str, Any]]
Values = dict[str, float]

TITLES = {
    "move": "500 SBoard rooms, flat out",
    "rooms": "5,000 SBoard rooms, flat out",
    "lua": "500 rooms of SBoard written in Lua, flat out",
    "fanout": "1,000 spectators, 20 moves a second",
    "crowd": "10,000 spectators, 5 moves a second",
    "latency": "500 rooms at half of peak throughput",
    "memory": "15,000 seated connections",
    "empty": "An empty server",
    "reconnect": "10,000 clients reconnecting at once",
    "archive": "A million finished games",
    "lists": "Lists, with 10,000 rooms and a million games",
    "arena": "A league of two programs that answer at once",
    "neighbour": "Beside one account that does its worst",
    "pairing": "Beside a Swiss of 1,000 entrants",
    "nodes": "500 SBoard rooms, flat out, in a cluster",
    "spread": "Quick play on three nodes",
    "failover": "Losing one of three nodes, among 1,000 rooms in play",
    "soak": "Ten minutes of everything at once",
}


def percentile(histogram: list[tuple[float, int]], fraction: float) -> float:
    counts: Counter[float] = Counter()
    for ms, count in histogram:
        counts[ms] += count
    wanted, seen = fraction * counts.total(), 0
    for ms in sorted(counts):
        seen += counts[ms]
        if seen >= wanted:
            break
    return ms


def summarise(rounds: list[dict[str, Any]]) -> Values:
    """Medians of numbers, percentiles of pooled histograms, and the total of moves timed."""
    values: Values = {}
    for key in dict.fromkeys(key for figures in rounds for key in figures):
        found = [figures[key] for figures in rounds if key in figures]
        if not isinstance(found[0], list):
            values[key] = sum(found) if key.endswith(".timed") else statistics.median(found)
        elif pooled := [bucket for histogram in found for bucket in histogram]:
            values[f"{key}.p50"] = percentile(pooled, 0.5)
            values[f"{key}.p99"] = percentile(pooled, 0.99)
    return values


@dataclass(frozen=True)
class Target:
    row: str
    what: str
    limit: float
    unit: str
    read: Callable[[Values], float]
    timed: tuple[str, ...] = ()  # The subjects whose latency it rests on.


def ratio(top: str, bottom: str) -> Callable[[Values], float]:
    return lambda values: values[top] / values[bottom]


def allowance_ms(values: Values) -> float:
    return 3 * values["disk.sync_ms.p99"] + 2


def slowest_list(values: Values) -> float:
    return max(values[f"meadow.{name}_ms.p99"]
               for name in ("rooms", "leaderboard", "who", "profile", "history", "export"))


TARGETS = [
    Target("move", "CPU per move, against the bare relay", 1.4, "x",
           ratio("meadow.move_us", "relay.move_us")),
    Target("move", "CPU per move, against Colyseus", 0.6, "x",
           ratio("meadow.move_us", "colyseus.move_us")),
    Target("move", "CPU per move, against boardgame.io", 0.15, "x",
           ratio("meadow.move_us", "boardgameio.move_us")),
    Target("move", "CPU per move over WebSocket, against TCP", 1.15, "x",
           ratio("websocket.move_us", "meadow.move_us")),
    Target("move", "CPU per move over WebSocket, against Colyseus", 0.55, "x",
           ratio("websocket.move_us", "colyseus.move_us")),
    Target("rooms", "CPU per move, 5,000 rooms against 500", 1.3, "x",
           ratio("meadow.move_us", "meadow.base_us")),
    Target("lua", "CPU per move in Lua, against boardgame.io", 0.35, "x",
           ratio("meadow.move_us", "boardgameio.move_us")),
    Target("fanout", "CPU per delivery, against the bare relay", 1.15, "x",
           ratio("meadow.delivery_us", "relay.delivery_us")),
    Target("fanout", "CPU per delivery, against Colyseus", 0.7, "x",
           ratio("meadow.delivery_us", "colyseus.delivery_us")),
    Target("crowd", "Players' p99 in a crowd, against the bare relay", 0.2, "x",
           ratio("meadow.players_ms.p99", "relay.players_ms.p99"), ("meadow", "relay")),
    Target("latency", "p99 at half of peak, against the relay's + 3 syncs + 2 ms", 1, "x",
           lambda values: values["meadow.players_ms.p99"]
           / (values["relay.players_ms.p99"] + allowance_ms(values)), ("meadow", "relay")),
    Target("latency", "p99 at half of peak, against 3 syncs + 2 ms alone", 1, "x",
           lambda values: values["meadow.players_ms.p99"] / allowance_ms(values), ("meadow",)),
    Target("memory", "Memory per seated connection", 2, " KiB",
           lambda values: values["meadow.connection_kib"]),
    Target("memory", "Memory per seated WebSocket", 4, " KiB",
           lambda values: values["websocket.connection_kib"]),
    Target("empty", "Memory when empty, with the browser's side on", 14, " MiB",
           lambda values: values["websocket.rss_mib"]),
    Target("empty", "Share of a core when empty", 0.1, "%",
           lambda values: values["meadow.idle_percent"]),
    Target("reconnect", "CPU per login, against a handshake and an accept", 1.5, "x",
           lambda values: values["meadow.login_us"]
           / (values["relay.handshake_us"] + values["relay.accept_us"])),
    Target("archive", "Start-up, a million games against 100,000", 1.2, "x",
           ratio("large.start_ms", "small.start_ms")),
    Target("archive", "CPU per move, a million games against 100,000", 1.2, "x",
           ratio("large.move_us", "small.move_us")),
    Target("lists", "p99 of the slowest list", 20, " ms", slowest_list),
    Target("arena", "Time added to a move, against bare pipes", 1, " ms",
           lambda values: values["meadow.turn_ms"] - values["pipes.turn_ms"]),
    Target("neighbour", "Median move beside the worst account, against alone", 2, "x",
           ratio("meadow.beside_ms.p50", "meadow.alone_ms.p50"), ("meadow",)),
    Target("pairing", "p99 move beside a Swiss of 1,000, against alone", 3, "x",
           ratio("meadow.beside_ms.p99", "meadow.alone_ms.p99"), ("meadow",)),
    Target("nodes", "Nodes' CPU per move on three nodes, against one", 1.4, "x",
           ratio("three_nodes.move_us", "one_node.move_us")),
    Target("spread", "The busiest of three nodes' share of quick-play games", 45, "%",
           lambda values: values["meadow.busiest_percent"]),
    Target("failover", "The slowest kind of failover, with the default lease", 3, " s",
           lambda values: max(values[f"meadow.{fault}_s"] for fault in (
               "killed", "frozen", "without_postgres", "without_nats"))),
    Target("soak", "Memory in the last two minutes, against the middle two", 1.05, "x",
           ratio("meadow.fifth5_mib", "meadow.fifth3_mib")),
]


@dataclass(frozen=True)
class Reading:
    """A value over all rounds, and the least and most that it was in any one."""
    value: float
    low: float
    high: float


def take_reading(rounds: list[dict[str, Any]], read: Callable[[Values], float]) -> Reading | None:
    def attempt(some: list[dict[str, Any]]) -> float | None:
        try:
            return read(summarise(some))
        except (KeyError, ZeroDivisionError):
            return None
    whole = attempt(rounds)
    each = [value for figures in rounds if (value := attempt([figures])) is not None]
    return Reading(whole, min(each), max(each)) if whole is not None and each else None


def judge(results: Results) -> list[tuple[Target, Reading | None, str]]:
    verdicts = []
    for target in TARGETS:
        if target.row not in results:
            continue
        row = results[target.row]
        reading = take_reading(row["rounds"], target.read)
        verdict = "not measured"
        if reading:
            verdict = "met" if reading.value <= target.limit else "missed"
            values = summarise(row["rounds"])
            if any(values[f"{subject}.timed"] < TIMED_MOVES for subject in target.timed):
                verdict += ", on too few moves"
        if row["failures"]:
            verdict += ", but a trial failed"
        verdicts.append((target, reading, verdict))
    return verdicts
