"""deploy/quickstart, and the installing that it shares with tests/run."""
import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import pytest

from support.harness import BIN, PATIENCE_S, ROOT, wait_until

QUICKSTART = ROOT / "deploy" / "quickstart"


@pytest.fixture
def user(tmp_path):
    """The environment of someone whose home and temporary files are all under tmp_path."""
    return {"PATH": os.environ["PATH"], "TERM": "xterm", "MEADOW_BIN": str(BIN),
            "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}


def processes_using(folder):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if f"{folder}/".encode() in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            continue  # It has just ended.
    return found


def assert_nothing_is_left(folder):
    assert (list(folder.iterdir()), processes_using(folder)) == ([], [])


def test_with_no_terminal_bots_play_all_three_games(user, tmp_path):
    result = subprocess.run([QUICKSTART], env=user, stdin=subprocess.DEVNULL, text=True,
                            capture_output=True, timeout=3 * PATIENCE_S)
    assert (result.returncode, result.stderr) == (0, "")
    graze, sboard, garden = result.stdout.split("\n== ")[1:]
    assert graze.count("  abcd\n") > 5 and sboard.count("  0 1 2 3 4 5 6 7 8 9\n") > 5
    assert "Waiting for flowers to bloom..." in garden
    assert_nothing_is_left(tmp_path)


def test_lan_gives_addresses_that_others_can_reach(user, tmp_path):
    def on_own_network(*setup):
        script = " && ".join(["ip link set lo up", *setup, '"$0" --lan | head -n 4'])
        return subprocess.run(["unshare", "--map-root-user", "--net", "sh", "-c", script,
                               QUICKSTART], env=user, stdin=subprocess.DEVNULL, text=True,
                              capture_output=True, timeout=PATIENCE_S)
    said = on_own_network("ip link add club type veth peer name phone",
                          "ip address add 192.0.2.7/24 dev club",
                          "ip link set club up", "ip link set phone up")
    assert said.stdout.startswith("Play in a browser at http://192.0.2.7:"), said.stderr
    assert "on no network" in on_own_network().stderr
    assert_nothing_is_left(tmp_path)


def test_a_reader_that_goes_away_leaves_nothing(user, tmp_path):
    subprocess.run(["sh", "-c", '"$0" | head -n 3', QUICKSTART], env=user, check=True,
                   stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, timeout=PATIENCE_S)
    assert_nothing_is_left(tmp_path)


@pytest.mark.parametrize("ending", [b"quit\r", b"\x03", signal.SIGTERM, signal.SIGHUP,
                                    signal.SIGKILL], ids=repr)
def test_a_terminal_gets_a_bot_and_every_ending_stops_the_server(user, tmp_path, ending):
    keyboard, terminal = pty.openpty()
    # A shell cannot trap a signal that it inherits as ignored, as SIGHUP is under nohup.
    script = subprocess.Popen(["env", "--default-signal", "setsid", "--ctty", QUICKSTART], env=user,
                              stdin=terminal, stdout=terminal, stderr=terminal)
    screen = bytearray()

    def read_screen():
        while select.select([keyboard], [], [], 0)[0]:
            screen.extend(os.read(keyboard, 65536))
        return screen

    try:
        wait_until(lambda: b"bot-easy" in read_screen(), "the bot to be seated")
        wait_until(lambda: b"http://127.0.0.1:" in read_screen(), "the page's address")
        wait_until(lambda: len(processes_using(tmp_path)) == 2, "a server and a client alone")
        os.write(keyboard, ending) if isinstance(ending, bytes) else script.send_signal(ending)
        wait_until(lambda: read_screen() and script.poll() is not None, "quickstart to end")
        if isinstance(ending, bytes):
            wait_until(lambda: b"seats are gone" in read_screen(), "the goodbye")
            assert b"To come back" not in screen
    finally:
        script.terminate()
        os.close(terminal)
        os.close(keyboard)
    if ending == signal.SIGKILL:
        wait_until(lambda: not processes_using(tmp_path), "the server to notice")
    else:
        assert_nothing_is_left(tmp_path)
    assert ending != b"quit\r" or script.returncode == 0


def test_a_server_that_cannot_start_is_reported(user, tmp_path):
    result = subprocess.run([QUICKSTART], env={**user, "MEADOW_BIN": "/nonexistent"}, text=True,
                            capture_output=True, timeout=PATIENCE_S)
    assert result.returncode == 1 and "the server did not start" in result.stderr
    assert_nothing_is_left(tmp_path)


def install(tmp_path, groups, debian="true", uid=1000, sudo='echo "sudo $*"', status=0):
    """What install_packages says and would run, on a system that has only cmake."""
    (tmp_path / "list").write_text("# A comment\n\nbuild cmake the build\nbuild libuv1-dev a loop\n"
                                   "test strace tracing\nservice nginx a proxy")
    script = f"""set -eu; . deploy/packages.sh; package_list={tmp_path}/list
        is_debian_12() {{ {debian}; }}; is_installed() {{ [ "$1" = cmake ]; }}
        id() {{ echo {uid}; }}; sudo() {{ {sudo}; }}
        apt-get() {{ echo "apt-get $*"; }}; env() {{ echo "${{*:2}}"; }}
        install_packages {groups}"""
    done = subprocess.run(["bash", "-c", script], cwd=ROOT, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    assert done.returncode == status, done.stdout
    return done.stdout.splitlines()


def test_missing_packages_are_explained_and_then_installed(tmp_path):
    said = install(tmp_path, "build")
    assert said[1].split() == ["libuv1-dev", "a", "loop"] and len(said) == 4
    assert said[-1].startswith("sudo ") and said[-1].endswith("recommends libuv1-dev")
    said = install(tmp_path, "build test service", uid=0)
    assert any("system services" in line and "nginx" in line for line in said)
    assert said[-1].startswith("apt-get ") and said[-1].endswith(" libuv1-dev strace nginx")


def test_a_user_without_sudo_is_given_the_whole_command_for_root(tmp_path):
    said = install(tmp_path, "build test", sudo="return 127", status=1)
    assert "as root" in said[-2]
    assert said[-1].endswith("apt-get install --no-install-recommends libuv1-dev strace")


def test_a_broken_apt_source_does_not_stop_the_install(tmp_path):
    said = install(tmp_path, "build", sudo='[ "$3" != update ] && echo "$*"')
    assert said[-1].endswith("install --no-install-recommends libuv1-dev")


def test_another_system_only_gets_the_list(tmp_path):
    said = "\n".join(install(tmp_path, "build", debian="false"))
    assert "libuv1-dev" in said and "apt-get" not in said
