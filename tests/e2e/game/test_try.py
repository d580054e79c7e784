"""meadow-game try, with the real server and client."""
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest

from support.harness import BIN, ROOT, wait_until
from support.terminal import open_terminal


@pytest.fixture
def scratch(tmp_path):
    """Holds the throwaway server's folder."""
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def noughts(run, tmp_path):
    run("new", "noughts")
    return tmp_path / "noughts.lua"


@pytest.fixture
def start(world, scratch):
    def start_trial(rules, *options, **environment):
        return world.spawn([BIN / "meadow-game", "try", rules, "--json", *options],
                           env={**os.environ, "TMPDIR": str(scratch), **environment})
    return start_trial


def processes_in(folder):
    found = []
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if f"{folder}/".encode() in command.read_bytes():
                found.append(command.parent)
        except OSError:
            pass
    return found


def save_by_renaming(path, text):
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)


def test_each_save_starts_a_game_and_a_bad_one_keeps_the_last(world, scratch, noughts):
    original = noughts.read_text()
    # Wide enough that no message wraps, however long the temporary path in it is.
    terminal = open_terminal(world, [BIN / "meadow-game", "try", noughts], TMPDIR=str(scratch),
                             columns=200 + len(str(scratch)))
    terminal.see("author is X", "Save the file", "http://127.0.0.1:")
    url = re.search(r"http://127.0.0.1:\d+", terminal.text())[0]
    with urllib.request.urlopen(url + "/api/server") as answer:
        assert json.load(answer)["web_play"]

    save_by_renaming(noughts, original.replace("is X", "has crosses"))
    terminal.see("author has crosses", "new rules")
    noughts.write_text(original.replace("owners = {}", "owners = {"))
    terminal.see("Not loaded", "line 15", "author has crosses")
    noughts.write_text(original.replace("turn = 1", "turn = 1 // 0"))
    terminal.see("Not loaded: noughts.lua", "line 15: in setup", "author has crosses")
    noughts.write_text(original.replace('"noughts"', '"renamed"').replace("is X", "is back"))
    terminal.see("author is back")

    terminal.type("\x03")
    assert terminal.wait() == 0 and terminal.modes() == terminal.first_modes
    assert b"To come back" not in terminal.output
    assert not list(scratch.iterdir()) and not processes_in(scratch)


def test_a_mistake_in_play_is_shown_with_its_line(start, noughts):
    noughts.write_text(noughts.read_text().replace("state.marked + 1", "state.market + 1"))
    trial = start(noughts.rename(noughts.with_name("MyGame.LUA")))
    trial.send(trial.expect("your_turn")["legal"][0])
    trial.next_line(lambda line: "MyGame.LUA, line 30: in play" in line)
    assert trial.finish() == 0


def test_a_game_for_three_is_played_out_and_its_record_replays(start, run, tmp_path):
    rules = ROOT / "docs/examples/games/liars.lua"
    trial = start(rules, "--players", 3, "--option", "dice=1", "--bot", "easy",
                  MEADOWD_SERVER_SIGNUP="code")
    while True:
        line = json.loads(trial.next_line())
        if line["type"] == "your_turn":
            trial.send(line["legal"][0])
        if line["type"] == "state" and line.get("result"):
            break
    assert len(line["result"]["ranks"]) == 3
    url = re.search(r"play at (\S+)", trial.stderr())[1]
    with urllib.request.urlopen(f"{url}/games/{line['game_id']}") as answer:
        (tmp_path / "game.txt").write_bytes(answer.read())
    assert "option: dice 1" in (tmp_path / "game.txt").read_text()
    assert "all agree" in run("replay", rules, "game.txt").stdout


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_process_outlives_a_signal(start, scratch, noughts, number):
    trial = start(noughts)
    trial.expect("your_turn")
    assert len(processes_in(scratch)) >= 2
    trial.process.send_signal(number)
    trial.wait()
    wait_until(lambda: not processes_in(scratch), "the server and client to end")
    assert number == signal.SIGKILL or not list(scratch.iterdir())


def test_what_keeps_it_from_starting_is_named(start, scratch, noughts, tmp_path):
    def refusal(*options):
        trial = start(noughts, *options)
        assert trial.wait() == 1 and not list(scratch.iterdir())
        return trial.stderr()

    assert "for exactly 2 players" in refusal("--players", 3)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in refusal("--http", f"127.0.0.1:{taken.getsockname()[1]}")
    alone = subprocess.run([shutil.copy(BIN / "meadow-game", tmp_path), "try", noughts], text=True,
                           env={"PATH": str(scratch), "TMPDIR": str(scratch)}, capture_output=True)
    assert alone.returncode == 1 and "cannot run meadowd" in alone.stderr
    noughts.write_text(noughts.read_text().replace('"noughts"', '"graze"'))
    assert refusal().startswith('meadow-game: noughts.lua: the name "graze"')
    noughts.write_text("return {")
    assert "noughts.lua, line 1" in refusal()
