"""The command line, and the rounds."""
import argparse
import json
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

import bench_setup as setup
from bench_chart import draw_chart
from bench_lab import NODE_PEERS, Lab
from bench_programs import Failure
from bench_report import comparison_table, figure_tables, publish, targets_table
from bench_targets import BASELINE, TITLES, Results, summarise
from bench_trials import ARCHIVES, ONCE, ROWS, Round

MOST_CONNECTIONS = 15_000
COMPARED_BY_DEFAULT = "move", "memory"
ON_ARCHIVES = {"archive", "lists"}
SEEDED = {*ON_ARCHIVES, "neighbour"}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/bench/run", formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Measures Meadow beside its peers. Exits 1 if a trial fails.",
        epilog="rows:\n" + "\n".join(f"  {row:10} {title}" for row, title in TITLES.items()))
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="what to measure (default: every row)")
    add("--rounds", type=int, default=3, metavar="N", help="interleaved rounds (default: 3)")
    add("--seconds", type=float, metavar="S", help="play for this long, and not a count of moves")
    add("--relay-only", action="store_true", help="leave out Colyseus and boardgame.io")
    add("--against", metavar="COMMIT",
        help="compare with this commit's server, and no peers (default rows: move, memory)")
    add("--scale", type=float, default=1, metavar="F", help="shrink every size, to try the script")
    add("--profile", action="store_true", help="record Meadow with perf, into --out")
    add("--out", type=Path, default=setup.ROOT / "build" / "bench", metavar="DIR",
        help="where results.json and chart.svg go (default: build/bench)")
    add("--prepare", action="store_true", help="only build, install the peers and seed")
    add("--from", dest="saved", type=Path, metavar="FILE", help="report saved results instead")
    add("--publish", action="store_true", help="put these rows into docs/performance.md")
    options = parser.parse_args()
    for row in options.rows:
        if row not in ROWS:
            parser.error(f"there is no row '{row}'; choose from {', '.join(ROWS)}")
    if options.rounds < 1 or not 0 < options.scale <= 1 or (
            options.seconds is not None and options.seconds < 0.01):
        parser.error("--rounds and --seconds must be above 0, and --scale between 0 and 1")
    if options.against:
        options.rows = options.rows or COMPARED_BY_DEFAULT
        if "archive" in options.rows:
            parser.error("--against cannot compare the row archive")
    options.rows = [row for row in ROWS if row in options.rows or not options.rows]
    return options


def raise_file_limit(needed: int) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    if most < needed:
        setup.note(f"the larger rows need {needed} open files, and the limit is {most}")


def prepare(options: argparse.Namespace, scratch: Path) -> Lab:
    raise_file_limit(round(MOST_CONNECTIONS * options.scale) + 100)
    programs, node = setup.build(), None
    with_peers = not (options.relay_only or options.against)
    if with_peers and any(set(NODE_PEERS) & set(ROWS[row][1]) for row in options.rows):
        node = setup.find_node()
        setup.install_peers(node)
    lab = Lab(programs, node, scratch, options.scale, options.seconds,
              options.out if options.profile else None)
    if ON_ARCHIVES & set(options.rows):
        for games in ARCHIVES.values():
            lab.archive(games)
    lab.clear()
    return lab


def run_trial(this: Round, row: str, subject: str, results: Results) -> None:
    """A failure is recorded, and the other trials go on."""
    began, this.lab.trial = time.monotonic(), f"{row}-{subject}"
    figures = {}
    try:
        figures = ROWS[row][0](this, "meadow" if subject == BASELINE else subject)
    except (Failure, OSError) as failure:
        results[row]["failures"].append(f"{subject}: {failure}")
        setup.note(f"FAILED: {failure}")
    finally:
        this.lab.clear()
    rounds = results[row]["rounds"]
    rounds[-1].update({f"{subject}.{name}": value for name, value in figures.items()})
    brief = " ".join(f"{name}={value:.5g}" for name, value in summarise([figures]).items())
    setup.note(f"round {len(rounds)} {row} {subject} ({time.monotonic() - began:.0f} s) {brief}")


def take_turns(lab: Lab, baseline: Lab | None, row: str, number: int) -> list[str]:
    """A row's subjects in one round, rotated so that no one always follows the same other."""
    subjects = ["meadow", BASELINE] if baseline else [
        name for name in ROWS[row][1]
        if (lab.node or name not in NODE_PEERS) and (number == 0 or (row, name) not in ONCE)]
    first = number % len(subjects) if subjects else 0
    return subjects[first:] + subjects[:first]


def lab_for(commit: str, lab: Lab, rows: list[str]) -> Lab:
    """Only the server is that commit's, so that both builds meet the same load."""
    other = Lab(lab.programs, None, lab.scratch, lab.scale, lab.seconds, lab.profiles)
    other.meadowd = setup.build_commit(commit) / "meadowd"
    if SEEDED & set(rows):
        other.seeder = setup.build_seeder(other.meadowd.parent)
    return other


def measure(lab: Lab, options: argparse.Namespace) -> Results:
    settings = {"machine": setup.describe_machine(), "source": setup.describe_source(),
                "seconds": options.seconds, "scale": options.scale, "profiled": options.profile}
    baseline = None
    if options.against:
        baseline = lab_for(options.against, lab, options.rows)
        settings["against"] = options.against
    if lab.node:
        settings["machine"] += f", Node {setup.output(lab.node, '--version')[1:]}"
    results: Results = {row: {**settings, "rounds": [], "failures": []} for row in options.rows}
    for number in range(options.rounds):
        this, that = Round(lab, options.rounds), Round(baseline or lab, options.rounds)
        for row in options.rows:
            results[row]["rounds"].append({})
            for subject in take_turns(lab, baseline, row, number):
                run_trial(that if subject == BASELINE else this, row, subject, results)
                (options.out / "results.json").write_text(json.dumps(results))
    return results


def run(options: argparse.Namespace) -> int:
    options.out.mkdir(parents=True, exist_ok=True)
    if options.saved:
        saved = json.loads(options.saved.read_text())
        results = {row: saved[row] for row in options.rows if row in saved}
    else:
        setup.CACHE.mkdir(parents=True, exist_ok=True)
        # Not in /tmp, which may be in memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=setup.CACHE) as scratch:
            lab = prepare(options, Path(scratch))
            if options.prepare:
                return 0
            results = measure(lab, options)
    compared = any("against" in row for row in results.values())
    if compared:
        print(comparison_table(results))
    else:
        (options.out / "chart.svg").write_text(draw_chart(results))
        print(f"{figure_tables(results)}\n\n### Targets\n\n{targets_table(results)}")
    if options.publish:
        if compared or any(row["scale"] != 1 or row["profiled"] for row in results.values()):
            raise Failure("a run with --against, --scale or --profile cannot be published")
        publish(results)
    return int(any(row["failures"] for row in results.values()))


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run(read_options())
    except (Failure, OSError, json.JSONDecodeError) as failure:
        print(f"tests/bench/run: {failure}", file=sys.stderr)
    except KeyboardInterrupt:
        print("tests/bench/run: interrupted", file=sys.stderr)
    return 1
