"""What a visitor cannot do through meadow-ssh, and how much they can use."""
import re
import socket
import struct
from pathlib import Path

import paramiko
import pytest

from support.gateway import Gateway, execute
from support.harness import OPTIMISED_BIN, PATIENCE_S, wait_until
from support.operating import ctl, inheriting, run
from support.scripting import ask, do, lobby


@pytest.fixture
def bystander():
    """The address of a listener that nothing may reach."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def listed(help_text):
    return dict(re.findall(r"^  ([a-z-]+) ?([A-Z[]\S*)?", help_text, re.M))


def test_no_flag_or_word_reaches_a_file_a_home_or_another_server(world, server, bystander):
    gateway = Gateway(world, server)
    south = lobby(world, server, "south")
    do(south, "play graze --room lawn --bot easy")
    game_id = do(south, "resign", "state")[-1]["game_id"]
    record, opening = world.folder / "record.txt", world.folder / "opening.txt"
    record.write_text(do(south, f"export {game_id}", "record")[0]["text"])
    opening.write_text("0 0\n")
    do(south, f"replay {record}")
    address, key = "%s:%d" % bystander, "0" * 32
    invites = (f"meadow://{address}/lawn?key={key}",
               f"http://{address}/play/lawn#server={address}&key={key}")

    client = gateway.paramiko("north")
    everything = listed(run("meadow", "--help").stdout)
    offered = listed(execute(client, "--help")[1])
    closed = {name: value for name, value in everything.items() if name not in offered}
    assert {"--server", "--home", "--name", "--opening", "forget"} <= set(closed)
    assert [name for name in offered if re.search("FILE|DIR|HOST", offered[name])] == ["replay"]
    values = {"HOST:PORT": address, "DIR": world.home, "FILE": opening, "": ""}
    commands = [f"{name} {values.get(value, 'south')}" + " play sboard" * name.startswith("--")
                for name, value in closed.items()]
    commands += [f"--HOME={world.home} games", f"replay {record}", "replay ~", "replay $HOME",
                 f"tournament export cup {world.folder}/made"]
    for command in commands:
        status, _, errors = execute(client, command)
        assert status and "not available over ssh" in errors, command
    for command in (*(f"{word} '{invite}'"
                      for word in ("join", "watch", "play graze --room", "tournament show")
                      for invite in invites),
                    "--ssh-visitor games", f"games; touch {world.folder}/made", "sh -c id"):
        status, output, _ = execute(client, command)
        assert status in (1, 2) and not output, command
    client.close()

    north = gateway.spawn("north", "--json")
    north.expect("connection", name="north")
    for line in (f"replay {record}", f"play sboard --opening {opening}", "name south",
                 f"forget {server.address}", f"/meadow FORGET {server.address}",
                 f"Tournament EXPORT cup {world.folder}/made"):
        assert ask(north, line)[-1]["code"] == "not_allowed", line
    for line in (f"rooms --server {address}", f"games --home {world.home}",
                 *(f"{word} {invite}"
                   for word in ("join", "watch", "accept", "decline", "tournament join")
                   for invite in invites)):
        assert ask(north, line)[-1]["type"] == "error", line
    assert do(north, f"replay {game_id}", "replay")
    assert {path.name for path in gateway.data.iterdir()} == {
        "known_servers", "ssh_host_ed25519_key", "visitors.key"}
    assert not (world.folder / "made").exists()


def test_ssh_itself_gives_no_files_forwarding_or_environment(world, server, bystander):
    gateway = Gateway(world, server)
    with gateway.paramiko("north") as client:
        link = client.get_transport()
        for request in (lambda: link.open_channel("direct-tcpip", bystander, bystander),
                        lambda: link.request_port_forward("127.0.0.1", 0),
                        lambda: link.open_session().invoke_subsystem("sftp")):
            with pytest.raises(paramiko.SSHException):
                request()
    assert gateway.run("north", options=["-W", "%s:%d" % bystander]).returncode == 255

    wait_until(lambda: not gateway.processes(), "those visits to end")
    north = gateway.spawn("north", "--json", options=[
        f"-oSetEnv=HOME={world.home} MEADOW_VISITOR_NAME=south LANG=C"])
    north.expect("connection", name="north")
    process = Path(f"/proc/{gateway.processes()[-1]}")
    variables = dict(re.findall(r"(\w+)=(.*?)\0", (process / "environ").read_text()))
    assert {name for name in variables if "MEADOW_VISITOR_" not in name} == {"LANG", "TERM"}
    assert variables["LANG"] == "C.UTF-8"
    assert len(list((process / "fd").iterdir())) == 4  # Its three streams, and the server.


def test_the_servers_bans_and_limits_see_the_visitors_address(world):
    server = world.server(settings={"server.proxy_from": "127.0.0.22",
                                    "limits.new_accounts_per_hour": 1})
    with socket.create_server(("127.0.0.1", 0)) as held:
        gateway = Gateway(world, server, "--proxy-protocol", "--source", "127.0.0.22",
                          **inheriting(ssh=held))
        assert gateway.port == held.getsockname()[1]
    north = gateway.spawn("north", "--json", options=["-b127.0.0.5"])
    north.expect("connection", name="north")
    assert "127.0.0.5" in str(ctl(server.data, "who"))
    assert "(too_many_accounts)" in gateway.run("east", "games", options=["-b127.0.0.5"]).stderr
    ctl(server.data, "ban", "127.0.0.5")
    assert north.wait() == 1
    assert "banned" in gateway.run("north", "games", options=["-b127.0.0.5"]).stderr
    assert gateway.run("east", "games", options=["-b127.0.0.6"]).returncode == 0
    assert world.run(server, "west", "games").returncode == 0

    unlisted = Gateway(world, server, "--proxy-protocol", "--source", "127.0.0.23")
    assert unlisted.run("north", "games").returncode == 1
    assert "list 127.0.0.23 in its server.proxy_from" in unlisted.program.stderr()


def test_the_gateway_bounds_sessions_sign_ups_and_the_time_to_sign_in(world, server):
    gateway = Gateway(world, server, "--connections", 3, "--connections-per-address", 2,
                      "--new-accounts-per-hour", 1)

    def visit(name, source, sessions):
        wait_until(lambda: len(gateway.processes()) == sessions, "the sessions to settle")
        return gateway.run(name, "games", options=[f"-b{source}"])

    assert visit("north", "127.0.0.5", 0).returncode == 0
    assert "too many new accounts" in visit("south", "127.0.0.5", 0).stderr
    assert visit("north", "127.0.0.5", 0).returncode == 0
    wait_until(lambda: not gateway.processes(), "that visit to end")
    with gateway.dial("127.0.0.5"), gateway.dial("127.0.0.5"):
        assert "Your address has too many sessions" in visit("north", "127.0.0.5", 2).stderr
        assert visit("south", "127.0.0.6", 2).returncode == 0
        wait_until(lambda: len(gateway.processes()) == 2, "that visit to end")
        with gateway.dial("127.0.0.6"):
            assert "all the ssh sessions" in visit("north", "127.0.0.7", 3).stderr

    hasty = Gateway(world, server, "--handshake-timeout", 4)
    player = hasty.spawn("east", "--json")
    player.expect("connection")
    with hasty.dial() as silent, hasty.paramiko("east") as idle:
        while silent.recv(4096):
            pass
        wait_until(lambda: not idle.get_transport().is_active(), "the idle visit to be ended")
    do(player, "games")


def test_a_huge_window_and_a_script_that_never_reads_stay_in_bounded_memory(world, server):
    gateway = Gateway(world, server, folder=OPTIMISED_BIN)
    with gateway.paramiko("north") as client, client.invoke_shell("xterm", 60000, 60000) as channel:
        assert b"Meadow" in channel.makefile("rb").read(200)
    wait_until(lambda: not gateway.processes(), "that visit to end")
    with gateway.paramiko("north") as client:
        channel = client.get_transport().open_session()
        channel.exec_command("--json")
        channel.settimeout(1)
        with pytest.raises(socket.timeout):
            channel.sendall(b"help\n" * 2_000_000)
        limits = [Path(f"/proc/{pid}/limits").read_text() for pid in gateway.processes()]
        assert [re.search(r"data size +(\w+)", each)[1] for each in limits] == [str(64 << 20)] * 2


def test_200_sessions_that_vanish_leave_no_process(world):
    server = world.server(settings={"server.trust": "127.0.0.1"})
    gateway = Gateway(world, server)
    key = paramiko.Ed25519Key(filename=gateway.key("crowd"))
    descriptors = server.descriptors()
    for wave in range(10):
        links = [paramiko.Transport(gateway.dial()) for _ in range(20)]
        channels = []
        for number, link in enumerate(links):
            link.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            link.connect(username=f"crowd-{wave}-{number}", pkey=key)
            channels.append(link.open_session())
            channels[-1].settimeout(PATIENCE_S)
            if number % 2:
                channels[-1].get_pty("xterm")
            channels[-1].invoke_shell()
        # Half go in the middle of starting, and every third with a reset.
        assert all(channel.recv(1) for channel in channels[:10])
        assert len(gateway.processes()) >= 30
        for number, link in enumerate(links):
            link.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER,
                                 struct.pack("ii", number % 3 == 0, 0))
            link.sock.close()
    wait_until(lambda: not gateway.processes(), "every process to end")
    wait_until(lambda: server.descriptors() <= descriptors + 4, "the server's connections to close")
    assert gateway.run("north", "games").returncode == 0
