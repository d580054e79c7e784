"""A meadowd and a meadowctl, or a handshake, from a later version than this one."""
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from dissononce.processing.impl.handshakestate import HandshakeState

from support.harness import PATIENCE_S
from support.operating import ctl, run
from support.peer import Channel, Closed, Peer, new_key, pb

BAN, WHO = 8, 2


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


UNKNOWN = field(900, b"later") + field(901, 7)


def read_all(connection):
    connection.settimeout(PATIENCE_S)
    return b"".join(iter(lambda: connection.recv(4096), b""))


def command(message):
    with socket.socket(socket.AF_UNIX) as caller:
        caller.connect("control.sock")
        caller.sendall(message)
        caller.shutdown(socket.SHUT_WR)
        return read_all(caller)


def test_a_server_skips_unknown_fields_and_refuses_unknown_commands(server, monkeypatch):
    monkeypatch.chdir(server.data)
    Peer(server.port, "north").close()
    command(field(1, BAN) + UNKNOWN + field(2, b"north"))
    assert "north" in ctl(server.data, "bans")[0].values()
    for action in (0, 200, 2**31 - 1, 2**64 - 1):
        assert b"does not know that command" in command(field(1, action) + UNKNOWN)


@pytest.fixture
def answered(tmp_path, monkeypatch):
    """Runs meadowctl against a server that gives a set reply."""
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(PATIENCE_S)
        listener.bind("control.sock")
        listener.listen()

        def answer(reply, *words):
            done = pool.submit(run, "meadowctl", "--data", tmp_path, *words)
            with listener.accept()[0] as caller:
                read_all(caller)
                caller.sendall(reply)
            return done.result()
        yield answer


def test_meadowctl_shows_what_it_can_of_a_later_servers_list(answered):
    names = [f"room-{number}" for number in range(100)]
    cells = {"rooms": field(6, b"".join(field(1, name.encode()) for name in names)),
             "new_kind": UNKNOWN, **{f"c{n}": field(2, n) + UNKNOWN for n in range(40)}}
    reply = UNKNOWN + field(7, field(1, WHO) + UNKNOWN) + b"".join(
        field(3, name.encode()) + field(4, cell) for name, cell in cells.items())
    assert json.loads(answered(reply, "who", "--json").stdout) == {
        "rooms": names, "new_kind": None, **{f"c{n}": n for n in range(40)}}
    head, row = (line.split() for line in answered(reply, "who").stdout.splitlines())
    assert head == list(cells) and row[1:] == ["-", *map(str, range(40))]
    assert row[0].startswith("room-0,room-1,") and row[0].endswith(",...")


@pytest.mark.parametrize("reply, says", [
    (field(1, b"Not known.") + UNKNOWN, "Not known."), (b"", "hung up"), (b"\xff", "hung up")])
def test_meadowctl_fails_on_a_refusal_or_no_answer(answered, reply, says):
    done = answered(reply, "compact")
    assert done.returncode == 1 and says in done.stderr and not done.stdout


def send_payloads(monkeypatch, size):
    monkeypatch.undo()
    write = HandshakeState.write_message
    monkeypatch.setattr(HandshakeState, "write_message",
                        lambda noise, _, message: write(noise, b"x" * size, message))


def test_the_server_ignores_handshake_payloads_up_to_the_limit(server, monkeypatch):
    send_payloads(monkeypatch, 512 - 64)
    assert Peer(server.port, "north").welcome.name == "north"
    send_payloads(monkeypatch, 513 - 64)
    with pytest.raises(Closed, match="bad_handshake"):
        Peer(server.port, "south")


def test_the_client_ignores_a_handshake_payload(world, monkeypatch):
    send_payloads(monkeypatch, 512 - 96)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE_S)
        later = SimpleNamespace(address=f"127.0.0.1:{listener.getsockname()[1]}")
        world.client(later, "north", "rooms")
        with listener.accept()[0] as connection:
            connection.settimeout(PATIENCE_S)
            channel = Channel(connection)
            channel.handshake(new_key(), initiator=False)
            assert pb.Request.FromString(channel.read_plaintext()).HasField("hello")
