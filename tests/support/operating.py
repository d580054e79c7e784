"""What the tests of meadowctl and of running a server share."""
import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from support.harness import BIN, PATIENCE_S
from support.peer import Closed, Peer, pb


def run(program, *words, folder=BIN, **options):
    return subprocess.run([str(word) for word in (folder / program, *words)], capture_output=True,
                          text=True, timeout=PATIENCE_S, **options)


def ctl(data, *words, folder=BIN):
    """The objects that a meadowctl command prints. It must succeed."""
    done = run("meadowctl", "--data", data, "--json", *words, folder=folder)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def ctl_failure(data, *words, status=1):
    done = run("meadowctl", "--data", data, *words)
    assert done.returncode == status and "Sanitizer" not in done.stderr, done.stdout + done.stderr
    return done.stderr


def query(data, statement, *values):
    with closing(sqlite3.connect(data / "meadow.db")) as database, database:
        return database.execute(statement, values).fetchall()


def greet(server, name, key=None, source=None, **codes):
    """The reply to Hello."""
    return Peer(server.port, key=key, source=source).call("hello", version=1, name=name, **codes)


def turned_away(server, source):
    with pytest.raises(Closed) as closed:
        Peer(server.port, "", source=source)
    return closed.value


def start_game(first, second, room, moves=2, **terms):
    """Two peers play the first moves of Graze. Returns the State."""
    first.ask("play", game="graze", room=room, **terms)
    second.ask("join", room=room)
    for ply in range(moves):
        mover = (first, second)[ply % 2]
        state = mover.look(room)
        assert not mover.move(state, state.legal[0]).HasField("error")
    state = first.look(room)
    assert state.phase == pb.PHASE_PLAYING
    return state


def restart(server):
    server.stop()
    server.start()


def inheriting(**sockets):
    """The options that start a program with these sockets, by name, from descriptor 3 on."""
    numbers = [listener.fileno() for listener in sockets.values()]
    aside = " ".join(f"{200 + i}<&{number}" for i, number in enumerate(numbers))
    back = " ".join(f"{3 + i}<&{200 + i}-" for i in range(len(numbers)))
    script = (f"exec {aside} {back}; LISTEN_PID=$$ LISTEN_FDS={len(numbers)} "
              f'LISTEN_FDNAMES={":".join(sockets)} exec "$@"')
    return {"wrapper": ("bash", "-c", script, "-"), "pass_fds": numbers}
