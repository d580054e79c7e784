"""What a move takes in meadow-arena, and between the same two programs on bare pipes."""
import shlex
import time

from bench_lab import Lab
from bench_programs import Failure

ROUNDS, MOVES_PER_GAME = 50, 100


def play_league(lab: Lab, rounds: int, north: object) -> None:
    """Every game fills the board, and the programs make every move."""
    arena = lab.start(lab.programs / "meadow-arena", "sboard", "--target", 285, "--random-moves", 0,
                      "--jobs", 1, "--rounds", rounds, "--out", lab.scratch / "trial" / str(rounds),
                      f"north={north}", f"south={lab.programs / 'bench-pipes'}", "--json")
    if arena.summary()["forfeits"] or arena.summary()["forfeits"] or arena.process.wait():
        raise Failure("a game of the league did not fill the board")


def time_moves(lab: Lab, subject: str) -> float:
    """Milliseconds a move, from start to exit: the server, processes and records are all in it."""
    player, rounds = lab.programs / "bench-pipes", lab.scaled(ROUNDS)
    heard = lab.scratch / "heard"
    play_league(lab, 1, f"tee {shlex.quote(str(heard))} | {shlex.quote(str(player))}")
    lines = heard.read_text().splitlines()
    middle = next(n for n in range(len(lines) // 2, len(lines)) if "your_turn" in lines[n])
    began = time.monotonic()
    if subject == "meadow":
        play_league(lab, rounds, player)
    else:
        lab.start(player, 2 * rounds, MOVES_PER_GAME, *lines[middle - 1:middle + 1]).expect("done")
    return (time.monotonic() - began) * 1000 / (2 * rounds * MOVES_PER_GAME)
