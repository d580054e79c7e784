"""Small programs that play, well or badly. None runs for over a minute, whatever befalls a test."""
from pathlib import Path

# It plays its first legal move, unless `turn` does something else first.
PLAYER = """\
import json, os, signal, sys, time
signal.alarm(60)
{start}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "state":
        state = message
    elif message["type"] == "your_turn":
        move = message["legal"][0]
        {turn}
        print(move, flush=True)
"""
HEADER = "#!/usr/bin/python3 -S\n"


def write_program(folder, name, turn="", start=""):
    folder.mkdir(exist_ok=True)
    path = folder / f"{name}.py"
    path.write_text(HEADER + PLAYER.format(start=start, turn=turn))
    return path


def running_from(folder):
    """The command lines of live processes that name something in the folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_bytes().decode(errors="replace")
        except OSError:
            continue
        if f"{folder}/" in words:
            found.append(words)
    return found
