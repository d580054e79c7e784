"""meadowd as a process: its streams, signals and threads, and why it may not start."""
import os
import signal
import socket
import subprocess

import pytest

from support.harness import BIN, wait_until
from support.operating import ctl, run
from support.peer import Peer


def test_closed_standard_streams_are_not_taken_by_files(world):
    data = world.folder / "data"
    server = world.spawn(["sh", "-c", 'exec "$@" <&- >&- 2>&-', "-", BIN / "meadowd", "--data",
                          data, "--listen", "127.0.0.1:0"])
    wait_until(lambda: run("meadowctl", "--data", data, "status").returncode == 0, "the server")
    assert {os.readlink(f"/proc/{server.process.pid}/fd/{n}") for n in range(3)} == {"/dev/null"}
    ctl(data, "drain")
    assert server.wait() == 0


def test_the_values_of_status_line_up(server):
    lines = run("meadowctl", "--data", server.data, "status").stdout.splitlines()
    assert len(lines) > 1 and len({line.rindex(" ") for line in lines}) == 1


def test_output_that_cannot_be_written_is_a_failure(server):
    for words in (["meadowd", "--example-config"], ["meadowctl", "--data", server.data, "status"]):
        with open("/dev/full", "w") as full:
            done = subprocess.run([BIN / words[0], *words[1:]], stdout=full, stderr=subprocess.PIPE)
        assert done.returncode == 1 and b"No space left" in done.stderr


def test_hangups_cannot_cut_a_stop_short(server):
    process = server.program.process
    process.terminate()

    def is_gone_after_a_hangup():
        process.send_signal(signal.SIGHUP)
        return process.poll() is not None
    wait_until(is_gone_after_a_hangup, "the server to stop", every_s=0.0005)
    assert process.returncode == 0


def test_each_bot_that_may_think_has_a_thread(world):
    server = world.server(settings={"limits.bots_thinking": 9})
    before = len(os.listdir(f"/proc/{server.pid}/task"))
    north = Peer(server.port, "north")
    north.ask("play", game="graze", room="lawn", bot_level="easy")
    state = north.look("lawn")
    north.move(state, state.legal[0])
    wait_until(lambda: north.look("lawn").ply == 2, "the bot's move")
    assert len(os.listdir(f"/proc/{server.pid}/task")) == before + 9


@pytest.mark.parametrize("words, says", [
    (["--set", "limits.connections"], "--set takes SECTION.KEY=VALUE"),
    (["--http", "7338"], "http.listen takes HOST:PORT"),
    (["--nats", "nats://127.0.0.1:1"], "both --postgres and --nats"),
    (["--trust", "::1"] * 257, "over 256 flags"),
    (["serve"], 'unexpected "serve"')], ids=lambda value: value[0])
def test_wrong_usage_is_named(words, says):
    done = run("meadowd", "--check-config", *words)
    assert done.returncode == 2 and says in done.stderr


@pytest.mark.parametrize("flag", ["--listen", "--http", "--metrics"])
def test_a_port_in_use_is_named_with_its_flag(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("meadowd", "--data", tmp_path, "--listen", "127.0.0.1:0", flag,
                   f"127.0.0.1:{taken.getsockname()[1]}")
    assert done.returncode == 1 and f"in use; choose another address with {flag}" in done.stderr


def test_data_goes_under_xdg_or_home_or_must_be_named():
    def data_with(**variables):
        done = run("meadowd", "--check-config", env=variables)
        return done.stdout + done.stderr

    assert "= /x/meadowd\n" in data_with(XDG_DATA_HOME="/x", HOME="/h")
    assert "= /h/.local/share/meadowd\n" in data_with(XDG_DATA_HOME="relative", HOME="/h")
    assert "HOME is not set" in data_with()
