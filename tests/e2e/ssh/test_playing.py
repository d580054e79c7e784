"""The whole client through meadow-ssh, and the ssh key as the account."""
import json
import re
import shlex
import signal
import subprocess

import paramiko
import pytest

from support.gateway import Gateway, execute
from support.harness import PATIENCE_S, wait_until
from support.operating import run
from support.scripting import ask, do, final_state, lobby, objects, take_turns
from support.table import X_WINS
from support.terminal import ENTER, Screen, Stream, open_terminal

NO_KEY = "With no ssh key you can only watch. To play, make one with ssh-keygen."


@pytest.fixture
def gateway(world, server):
    return Gateway(world, server, "--silence-timeout", 5)


def test_openssh_plays_full_screen_and_resumes_after_the_link_drops(world, server, gateway):
    def visit(*words, **environment):
        return open_terminal(world, gateway.ssh("north", *words, options=["-t"]), **environment)

    north = visit(TERM="a-terminal-of-tomorrow")
    north.see("north, online", "north (you)")
    north.type("play graze --room lawn", ENTER)
    north.see("in lawn")
    south = world.client(server, "south", "--json", "join", "lawn")
    north.see("Your move.")
    north.type("\032", "say grüße 草", ENTER)
    south.expect("chat", text="grüße 草")
    north.see("<north> grüße 草", "─")
    assert north.cell(0, 1).fg == "green"
    north.resize(40, 120)
    north.until(lambda: "online" in north.rows()[0][110:] and ">" in north.rows()[38])
    north.type(X_WINS[0], ENTER)
    south.expect("your_turn", ply=1)

    # A stopped ssh keeps its socket open and says nothing, like a laptop that was shut.
    north.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: not gateway.processes(), "the gateway to give the link up")
    south.send(X_WINS[1])
    north = visit("join", "lawn")
    north.see(f"2. {X_WINS[1]}")
    for ply in range(2, len(X_WINS)):
        if ply % 2:
            south.expect("your_turn", ply=ply)
            south.send(X_WINS[ply])
        else:
            north.see("Your move.")
            north.type(X_WINS[ply], ENTER)
        north.see(f"{ply + 1}. {X_WINS[ply]}")
    assert final_state(south)["result"] == {"winner": "north", "reason": "line"}
    north.click_on("[Lobby]")
    north.click_on("[Quit]")
    assert north.wait() == 0


def test_paramiko_plays_resizes_and_resumes_across_a_restart(world, server, gateway):
    client = gateway.paramiko("north")
    channel = client.invoke_shell("xterm", 80, 24)
    channel.settimeout(PATIENCE_S)
    screen = Screen(80, 24)
    stream = Stream(screen)

    def see(text, row=slice(None), column=0):
        while not any(text in line[column:] for line in screen.display[row]):
            data = channel.recv(65536)
            assert data, screen.display
            stream.feed(data)

    see("north, online")
    channel.send("play graze --room lawn\r")
    see("in lawn")
    south = world.client(server, "south", "--json", "join", "lawn")
    screen.resize(30, 110)
    channel.resize_pty(110, 30)
    see("online", slice(1), 100)
    see("Your move.")
    channel.send(X_WINS[0] + "\r")
    take_turns([south], X_WINS[1:2], 1)
    client.get_transport().sock.close()
    wait_until(lambda: not gateway.processes(), "the visit to end")

    watcher = open_terminal(world, gateway.ssh("north", "join", "lawn", options=["-t"]))
    watcher.see("Your move.")
    gateway.stop()
    watcher.see("To come back: ssh -t north@HOST join lawn")
    gateway.start()
    assert gateway.run("north", "games").returncode == 0  # OpenSSH has pinned the host key.
    with gateway.paramiko("north") as client:
        given, output, _ = client.exec_command("--json join lawn --games 1", timeout=PATIENCE_S)
        for line in map(json.loads, output):
            if line["type"] == "your_turn":
                given.write(X_WINS[line["ply"]] + "\n")
                take_turns([south], X_WINS[line["ply"] + 1:][:1], line["ply"] + 1)
        assert output.channel.recv_exit_status() == 0
    assert final_state(south)["result"]["winner"] == "north"


def test_a_pipe_carries_everything_both_ways_with_the_exit_status(gateway):
    done = gateway.run("north", "--json", "join", "nowhere")
    assert done.returncode == 1 and objects(done.stdout, "error")[0]["code"] == "no_such_room"
    assert "(no_such_room)" in done.stderr
    done = gateway.run("north", "meadow", "dance")
    assert (done.returncode, done.stdout) == (2, "") and "no command called dance" in done.stderr
    # More than the windows of ssh hold, in each direction, and with new keys on the way.
    lines = ["help" + " " * 900] * 3000
    done = gateway.run("north", "--json", text="\n".join(lines), options=["-oRekeyLimit=1M"])
    assert done.returncode == 0 and len(objects(done.stdout, "help")) == len(lines)


def test_keys_own_names_and_are_linked_listed_and_revoked(world, server, gateway):
    gateway.key("old", "rsa"), gateway.key("phone", "ecdsa")
    assert gateway.run("north", "games").returncode == 0
    for name in ("north", "N0RTH"):
        done = gateway.run(name, "--json", keys=["old", "phone"])
        assert done.returncode == 1 and objects(done.stdout, "error")[0]["code"] == "name_taken"
    with gateway.paramiko("north", ["old"]) as client:
        status, _, errors = execute(client, "games")
        assert status == 1 and "belongs to someone else" in errors
    with gateway.paramiko("north", ["old", "north"]) as client:
        assert execute(client, "games")[0] == 0

    failures = paramiko.SSHException, EOFError
    with paramiko.Transport(gateway.dial()) as link, pytest.raises(failures) as refusal:
        link.connect(username="north", pkey=paramiko.RSAKey(filename=gateway.key("old")))
        link.open_session(timeout=PATIENCE_S)  # It has not finished signing in.
    assert "Timeout" not in str(refusal.value)

    north = gateway.spawn("north", "--json", keys=["old", "phone", "north"])
    north.expect("connection", name="north")
    code = do(north, "link", "link_code")[0]["code"]
    phone = gateway.spawn("north", "--json", "--link-code", code, keys=["phone"])
    phone.expect("connection", name="north")
    code = do(phone, "link", "link_code")[0]["code"]
    assert world.run(server, "north", "--link-code", code, "games").returncode == 0
    assert gateway.run("north", "games", keys=["old", "phone"]).returncode == 0

    keys = do(phone, "keys", "key")
    assert len(keys) == 3
    do(north, "revoke " + next(key["fingerprint"] for key in keys if key["current"]))
    assert phone.wait() == 1 and "(key_revoked)" in phone.stderr()
    assert "(name_taken)" in gateway.run("north", "games", keys=["phone"]).stderr
    assert "cannot use the name '../north'" in gateway.run("../north", keys=["north"]).stderr


def test_a_visitor_with_no_key_watches_and_is_told_how_to_make_one(world, server, gateway):
    north = lobby(world, server, "north")
    do(north, "play graze --room lawn --bot easy")
    guest = gateway.spawn("north", "--json", keys=[])
    guest.expect("connection", name=None)
    assert do(guest, "watch lawn", "state")[0]["room"] == "lawn"
    assert ask(guest, "play graze")[-1]["code"] == "no_ssh_key"
    assert ask(guest, "say hello")[-1]["type"] == "error"
    assert guest.finish() == 0 and guest.stderr().count("\n") == 1 and NO_KEY in guest.stderr()
    open_terminal(world, gateway.ssh("west", keys=[], options=["-t"])).see("guest, online", NO_KEY)
    with gateway.paramiko("east", []) as client:
        assert "lawn" in execute(client, "rooms")[1]
        assert "(no_such_player)" in execute(client, "profile east")[2]


def test_the_ssh_command_in_an_invite_joins_the_room(world):
    server = world.server(settings={"server.ssh": "games.test:2200"})
    gateway = Gateway(world, server)
    north = lobby(world, server, "north")
    do(north, "play graze --room lawn")
    assert do(north, "invite", "invite")[0]["ssh"] == "ssh -t -p 2200 games.test join lawn"
    linking = do(north, "link", "link_code")[0]
    assert f"ssh -t -p 2200 north@games.test -- --link-code {linking['code']}" in linking["text"]
    do(north, "play graze --private")
    command = re.search("ssh -t .*", do(north, "invite", "invite")[0]["text"])[0]
    south = gateway.run("south", "--json", *shlex.split(command)[5:])
    assert south.returncode == 0 and objects(south.stdout, "state")[0]["phase"] == "playing"


def test_it_will_not_start_without_what_accounts_depend_on(server, gateway):
    def start():
        return run("meadow-ssh", "--server", server.address, "--listen", gateway.address, "--data",
                   gateway.data)

    assert {path.stat().st_mode & 0o777 for path in gateway.data.iterdir()} == {0o600}
    host_key = subprocess.check_output(
        ["ssh-keygen", "-lf", gateway.data / "ssh_host_ed25519_key"], text=True).split()[1]
    assert host_key in gateway.program.stderr()
    assert "Address already in use" in start().stderr
    (gateway.data / "visitors.key").unlink()
    done = start()
    assert done.returncode == 1 and "visitors.key is missing" in done.stderr
