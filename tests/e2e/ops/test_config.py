"""Settings, reloads, logs and life behind a load balancer."""
import json
import os
import re
import signal
import socket

import pytest

from support.harness import BIN, ROOT, wait_until
from support.operating import ctl, ctl_failure, greet, run, turned_away
from support.peer import Channel, Closed, Peer, dial, fill, new_key, pb


def test_the_example_file_is_current():
    assert run("meadowd", "--example-config").stdout == (ROOT / "deploy/meadowd.ini").read_text(), \
        "meadowd --example-config > deploy/meadowd.ini"


def test_the_reference_has_a_row_for_every_setting():
    keys = re.findall(r"^;(\w+) =", (ROOT / "deploy/meadowd.ini").read_text(), re.M)
    assert keys and re.findall(r"^\| `(\w+)`", run("meadowd", "--reference").stdout, re.M) == keys


def test_the_example_gives_the_defaults_with_every_line_switched_on(tmp_path):
    file = tmp_path / "meadowd.ini"
    file.write_text((ROOT / "deploy/meadowd.ini").read_text().replace("\n;", "\n"))
    checked = run("meadowd", "--config", file, "--check-config", "--data", "here")
    assert checked.stdout.splitlines()[1:] == ["server.data = here"]


def test_flags_override_variables_which_override_the_file(tmp_path):
    file = tmp_path / "meadowd.ini"
    file.write_text("[server]\ndata = here\ntrust = 10.0.0.1\n"
                    "[rooms]\nlag_allowance = 1ms\naway_timeout = 101ms\nidle_timeout = 1ms\n")
    environment = dict(os.environ, MEADOWD_CONFIG=str(file), MEADOWD_ROOMS_AWAY_TIMEOUT="102ms",
                       MEADOWD_ROOMS_IDLE_TIMEOUT="2ms", MEADOWD_SERVICE_HOST="x",
                       MEADOWD_HTTP_SERVICE_HOST="x", MEADOWD_HTTP_PORT="tcp://x:80",
                       MEADOWD_HTTP_PORT_80_TCP_ADDR="x")
    checked = run("meadowd", "--set", "rooms.idle_timeout=180s", "--trust", "::1", "--trust",
                  "10.0.0.2", "--check-config", env=environment)
    assert checked.stdout.splitlines()[1:] == [
        "server.data = here", "server.trust = ::1, 10.0.0.2", "rooms.lag_allowance = 1ms",
        "rooms.away_timeout = 102ms", "rooms.idle_timeout = 3m"]
    environment["MEADOWD_ROOMS_IDEL_TIMEOUT"] = "2s"
    failed = run("meadowd", "--check-config", env=environment)
    assert failed.returncode == 1
    assert "MEADOWD_ROOMS_IDEL" in failed.stderr and '"rooms.idle_timeout"' in failed.stderr


def test_checking_finds_a_folder_of_rules_that_would_stop_the_next_start(tmp_path):
    assert run("meadowd", "--check-config", "--rules", tmp_path).returncode == 0
    failed = run("meadowd", "--check-config", "--rules", tmp_path / "absent")
    assert failed.returncode == 1 and f"server.rules, {tmp_path}/absent: No such" in failed.stderr


def test_a_tilde_is_the_home_directory_unless_data_is_already_kept_under_that_name(world):
    (world.folder / "meadowd.ini").write_text("[server]\ndata = ~/plots\n")
    (elsewhere := world.folder / "elsewhere").mkdir()
    options = {"cwd": elsewhere, "env": {**os.environ, "HOME": str(world.folder)}}
    server = world.spawn([BIN / "meadowd", "--config=~/meadowd.ini", "--listen", "127.0.0.1:0"],
                         **options)
    server.next_line()
    assert (world.folder / "plots" / "server.key").exists() and list(elsewhere.iterdir()) == []
    assert run("meadowctl", "--data=~/plots", "status", **options).returncode == 0
    (elsewhere / "~" / "plots").mkdir(parents=True)
    checked = run("meadowd", "--config=~/meadowd.ini", "--check-config", **options)
    assert checked.stdout.splitlines()[1:] == ["server.data = ~/plots"]


def test_blanks_and_quotes_do_not_count_in_variables_and_flags_either():
    environment = dict(os.environ, MEADOWD_SERVER_DATA='"/srv/my plots"\r',
                       MEADOWD_ROOMS_AWAY_TIMEOUT="'2m' ")
    checked = run("meadowd", "--set", "rooms.idle_timeout = 3m", "--trust", '"::1"; "10.0.0.2"',
                  "--check-config", env=environment)
    assert checked.stdout.splitlines()[1:] == [
        "server.data = /srv/my plots", "server.trust = ::1, 10.0.0.2", "rooms.away_timeout = 2m",
        "rooms.idle_timeout = 3m"]


def test_a_reload_changes_limits_and_a_bad_one_changes_nothing(world):
    file = world.folder / "meadowd.ini"
    file.write_text("")
    server = world.server("--config", file)

    def reload(text, says):
        file.write_text(text)
        server.program.process.send_signal(signal.SIGHUP)
        wait_until(lambda: says in server.program.stderr(), says)

    reload("[limits]\nconnections_per_address = 1\n[server]\nadvertise = a.test:1\n"
           "[cluster]\nlease = 9s\n", "1 changed")
    assert "cluster.lease needs a restart" in server.program.stderr()
    assert "server.advertise needs a restart" in server.program.stderr()
    north = Peer(server.port, "north")
    assert north.welcome.advertise == ""
    reload("[limits]\nconnections_per_address = 9\nconections = 5\n",
           f'old settings: {file}, line 3: there is no setting called "limits.conections"; '
           'the nearest is "limits.connections"')
    assert "line 3" in ctl_failure(server.data, "reload")
    assert turned_away(server, "127.0.0.1").code == "too_many_connections"
    file.write_text("")
    ctl(server.data, "reload")
    assert greet(server, "south").HasField("welcome")


def test_an_ipv6_socket_takes_ipv4_clients(world):
    server = world.server("--listen", "[::ffff:127.0.0.1]:0")
    north = Peer(server.port, "north")
    assert ctl(server.data, "who")[0]["address"] == "127.0.0.1"
    north.close()


def test_json_logs_are_limited_but_keep_every_action(world):
    server = world.server(settings={"log.format": "json", "log.level": "debug",
                                    "log.repeats_per_minute": 2})
    for _ in range(4):
        ctl(server.data, "ban", "127.0.0.9", 'say "hi" \\')
        turned_away(server, "127.0.0.9")
    server.stop()
    lines = [json.loads(line) for line in server.program.stderr().splitlines()]
    assert all(list(line) == ["time", "level", "message"] for line in lines)
    messages = [line["message"] for line in lines]
    assert sum('ran ban 127.0.0.9 "say "hi" \\"' in message for message in messages) == 4
    assert messages.count("turned a connection away: banned") == 2
    assert messages[-1].startswith("left out 2 more lines")
    assert (server.data / "server.key").read_text().strip() not in server.program.stderr()


def relayed(server, header, source="127.0.0.2"):
    """A guest behind a load balancer, whose header comes in two parts."""
    channel = Channel(dial(server.port, source))
    channel.write(header[:7])
    channel.write(header[7:])
    channel.handshake(new_key())
    channel.write(channel.seal(fill(pb.Request(), {"hello": {"version": 1}}).SerializeToString()))
    channel.read_plaintext()
    return channel


def test_limits_and_bans_see_through_a_configured_proxy_only(world):
    server = world.server(settings={"server.proxy_from": "127.0.0.2",
                                    "limits.connections_per_address": 1})
    text = b"PROXY TCP4 192.0.2.7 192.0.2.1 4000 7337\r\n"
    binary = (b"\r\n\r\n\0\r\nQUIT\n\x21\x21\0\x24"
              + socket.inet_pton(socket.AF_INET6, "2001:db8::7") + bytes(20))
    guests = [relayed(server, text), relayed(server, binary)]
    assert [guest["address"] for guest in ctl(server.data, "who")] == ["192.0.2.7", "2001:db8::7"]
    assert ctl(server.data, "ban", "2001:db8::/64")[0]["connections_closed"] == 1
    for header, code in ((text, "too_many_connections"), (binary, "banned")):
        with pytest.raises(Closed) as closed:
            relayed(server, header)
        assert closed.value.code == code
    assert turned_away(server, "127.0.0.2").code == "bad_proxy_header"
    guests.append(Channel(dial(server.port)))
    guests[-1].write(text)
    with pytest.raises(Closed, match="bad_handshake"):
        guests[-1].read_payload()
