"""Drives the real client as a script would: by its command line, and by lines of --json."""
import json
import subprocess

from support.harness import BIN, PATIENCE_S, wait_until
from support.table import X_WINS

# A short playing of each game: its flags and moves, and its last board, scores and result.
GAMES = {
    "graze": ((), X_WINS, "001110220000", [3, 2], {"winner": "north", "reason": "line"}),
    "sboard": (("--target", 1), ("0 0", "0,1", "10", "1 1"), ("xx" + "." * 8) * 2 + "." * 80,
               [0, 1], {"winner": "south", "reason": "target"}),
    "garden": (("--tick", 20), ("1", "rose", "3", "0", "Daisy"), "DDDDDRRRRRTTTTT.....DDDDD",
               [15, 5], {"winner": None, "reason": "bloomed"}),
}


def meadow(*words, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
    return subprocess.run([str(word) for word in (BIN / "meadow", *words)], stderr=subprocess.PIPE,
                          text=True, timeout=PATIENCE_S, **options)


def objects(text, *kinds):
    return [line for line in map(json.loads, text.splitlines()) if line["type"] in kinds]


def lobby(world, server, name, **which):
    client = world.client(server, name, "--json", **which)
    client.expect("connection", status="online", name=name)
    return client


def ask(client, line):
    """Sends a line, and returns everything up to and including its answer."""
    client.send(line)
    lines = [json.loads(client.next_line())]
    while lines[-1].get("line") != line:
        lines.append(json.loads(client.next_line()))
    return lines


def do(client, line, kind=None):
    lines = ask(client, line)
    assert lines[-1]["type"] == "ok", lines[-1]
    return [found for found in lines if found["type"] == kind]


def take_turns(players, moves, first_ply=0):
    for ply, move in enumerate(moves, first_ply):
        player = players[ply % len(players)]
        player.expect("your_turn", ply=ply)
        player.send(move)
        player.expect("state", ply=ply + 1)


def final_state(client):
    def ended():
        return [line for line in map(json.loads, client.lines[:]) if line.get("result")]
    return wait_until(ended, "the result")[0]


def results(program):
    """The lines in which a meadow-bot reported its games, once it has exited."""
    assert program.wait() == 0, program.stderr()
    return [line for line in program.lines if "Game over" in line]
