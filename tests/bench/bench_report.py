"""Puts results into tables, for the terminal and for docs/performance.md."""
import json
import re
from operator import itemgetter

from bench_chart import draw_chart
from bench_setup import ROOT
from bench_targets import BASELINE, TITLES, Reading, Results, judge, ratio, summarise, take_reading

PAGE = ROOT / "docs" / "performance.md"
PUBLISHED = ROOT / "docs" / "performance.json"
CHART = ROOT / "docs" / "performance.svg"

SUBJECTS = {"meadow": "Meadow", "websocket": "Over WebSocket",
            "relay": "Bare relay", "colyseus": "Colyseus",
            "boardgameio": "boardgame.io", "disk": "The disk", "small": "100,000 games",
            "large": "A million games", "one_node": "One node", "three_nodes": "Three nodes",
            "pipes": "Bare pipes"}
FIGURES = {
    "move_us": "CPU per move, µs",
    "delivery_us": "CPU per delivery, µs",
    "turn_ms": "Time per move, ms",
    "moves_per_s": "Moves a second",
    "commit_moves": "Moves in a commit",
    "postgres_us": "PostgreSQL's CPU per move, µs",
    "nats_us": "NATS' CPU per move, µs",
    "haproxy_us": "HAProxy's CPU per move, µs",
    "busiest_percent": "Games on the busiest node, %",
    "killed_s": "After `kill -9`, s",
    "frozen_s": "After SIGSTOP, s",
    "without_postgres_s": "After a cut from PostgreSQL, s",
    "without_nats_s": "After a cut from NATS, s",
    "players_ms.p50": "Players' p50, ms",
    "players_ms.p99": "Players' p99, ms",
    "spectators_ms.p50": "Spectators' p50, ms",
    "spectators_ms.p99": "Spectators' p99, ms",
    **{f"{company}_ms.{mark}": f"Players' {mark} {company}, ms"
       for mark in ("p50", "p99") for company in ("alone", "beside")},
    **{f"{company}_bot_ms.{mark}": f"An easy bot's {mark} {company}, ms"
       for mark in ("p50", "p99") for company in ("alone", "beside")},
    "held": "The neighbour's connections",
    "lookups_per_s": "Its look-ups a second",
    "bot_moves_per_s": "Its hard bots' moves a second",
    "gardens": "Its gardens",
    "chats": "Its lines of chat",
    "challenges": "Its challenges",
    "logins_per_s": "Its reconnections a second",
    "streams": "Its HTTP streams",
    "http_lookups_per_s": "Its HTTP look-ups a second",
    "refusals_per_s": "Its refusals a second",
    "own_cpu_percent": "Its own CPU, % of a core",
    "server_cpu_percent": "The server's CPU beside it, % of a core",
    "sync_ms.p50": "Sync p50, ms",
    "sync_ms.p99": "Sync p99, ms",
    "timed": "Moves timed",
    "connection_kib": "Memory per connection, KiB",
    "connections": "Connections",
    "rss_mib": "Memory, MiB",
    **{f"fifth{i}_mib": f"Memory in fifth {i} of the time, MiB" for i in range(1, 6)},
    **{f"all_{deed}": deed.capitalize()
       for deed in ("moves", "games", "tournaments", "reconnects", "streams")},
    "login_us": "CPU per login, µs",
    "reseat_s": "Until all are seated, s",
    "handshake_us": "The handshake's cryptography, µs",
    "accept_us": "An accept, µs",
    "start_ms": "Start-up, ms",
    "game_bytes": "Database per game, bytes",
    **{f"{name}_ms.p99": f"`{name}` p99, ms"
       for name in ("rooms", "leaderboard", "who", "profile", "history", "export")},
}
SIZES_OF_A_TRIAL = "timed", "connections"

PLAYER_COUNTS = 100_000, 1_000_000
SECONDS_PER_MOVE, HEARTBEAT_S, MOVES_PER_GAME = 5, 10, 100


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.3g}'):g}"


def show(reading: Reading | None, unit: str = "") -> str:
    if not reading:
        return ""
    low, high = number(reading.low), number(reading.high)
    return number(reading.value) + unit + (f" ({low}-{high})" if low != high else "")


def table(lines: list[list[str]]) -> str:
    """Markdown, padded so that it also reads well in a terminal."""
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in ruled)


def targets_table(results: Results) -> str:
    return table([["Row", "Measure", "Meadow", "At most", "Verdict"]] + [
        [f"`{target.row}`", target.what, show(reading, target.unit),
         f"{target.limit:g}{target.unit}", verdict]
        for target, reading, verdict in judge(results)])


def row_table(results: Results, row: str) -> str:
    rounds = results[row]["rounds"]
    values = summarise(rounds)

    def cell(key: str) -> str:
        if key.endswith(".timed") and key in values:
            return number(values[key])
        return show(take_reading(rounds, itemgetter(key)))

    subjects = [name for name in SUBJECTS if any(key.startswith(f"{name}.") for key in values)]
    lines = [[label, *(cell(f"{subject}.{figure}") for subject in subjects)]
             for figure, label in FIGURES.items()]
    return table([["", *(SUBJECTS[subject] for subject in subjects)],
                  *(line for line in lines if any(line[1:]))])


def figure_tables(results: Results) -> str:
    return "\n\n".join(f"### {title} (`{row}`)\n\n{row_table(results, row)}"
                       for row, title in TITLES.items() if row in results)


def comparison_table(results: Results) -> str:
    """Each figure of today's build, of the baseline, and the first over the second."""
    lines = [["Row", "Measure", "Today", next(iter(results.values()))["against"], "Ratio"]]
    for name, row in results.items():
        for figure, label in FIGURES.items():
            keys = f"meadow.{figure}", f"{BASELINE}.{figure}"
            both = [show(take_reading(row["rounds"], itemgetter(key))) for key in keys]
            if any(both) and figure not in SIZES_OF_A_TRIAL:
                lines.append([f"`{name}`", label, *both,
                              show(take_reading(row["rounds"], ratio(*keys)), "x")])
    return table(lines)


def hardware_table(results: Results) -> str:
    runs: dict[tuple[str, ...], list[str]] = {}
    for name, row in results.items():
        length = f", of {row['seconds']:g} s a trial" if row["seconds"] else ""
        run = row["machine"], f"`{row['source']}`", f"{len(row['rounds'])}{length}"
        runs.setdefault(run, []).append(f"`{name}`")
    return table([["Rows", "Machine", "Commit", "Rounds"]]
                 + [["All" if len(rows) == len(TITLES) else ", ".join(rows), *run]
                    for run, rows in runs.items()])


def sizing_table(results: Results) -> str:
    try:
        move_us, kib, login_us, game_bytes, peak = (
            summarise(results[row]["rounds"])[key] for row, key in (
                ("latency", "meadow.move_us"), ("memory", "meadow.connection_kib"),
                ("reconnect", "meadow.login_us"), ("archive", "large.game_bytes"),
                ("rooms", "meadow.moves_per_s")))
    except KeyError:
        return "This needs the rows `latency`, `memory`, `reconnect`, `archive` and `rooms`."
    moves = 1 / 2 / SECONDS_PER_MOVE
    requests = moves + 1 / HEARTBEAT_S
    for_each_player = [
        ("Moves a second", moves, "Assumed"),
        ("Cores busy", requests * move_us / 1e6, "Extrapolated from `latency`"),
        ("Servers like this one, at half of peak", requests / (peak / 2),
         "Extrapolated from `rooms`"),
        ("The server's memory, MiB", kib / 1024, "Extrapolated from `memory`"),
        ("Core-seconds for all to reconnect", login_us / 1e6, "Extrapolated from `reconnect`"),
        ("Archive, GiB a day", moves / MOVES_PER_GAME * 86400 * game_bytes / 2**30,
         "Extrapolated from `archive`")]
    return table([["", *(f"{count:,} players" for count in PLAYER_COUNTS), "Basis"]] + [
        [what, *(number(float(f"{each * count:.2g}")) for count in PLAYER_COUNTS), basis]
        for what, each, basis in for_each_player])


def publish(results: Results) -> None:
    """Rows that `results` lacks keep their published figures."""
    earlier = json.loads(PUBLISHED.read_text()) if PUBLISHED.exists() else {}
    results = {**earlier, **results}
    PUBLISHED.write_text(json.dumps(results, separators=(",", ":")) + "\n")
    CHART.write_text(draw_chart(results))
    chart = f"![Each measure as a share of its target]({CHART.name})"
    parts = {"targets": f"{chart}\n\n{targets_table(results)}",
             "hardware": hardware_table(results), "sizing": sizing_table(results)}
    PAGE.write_text(re.sub(
        r"(<!-- bench:(\w+) -->\n).*?(<!-- /bench -->)",
        lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}", PAGE.read_text(), flags=re.S))
