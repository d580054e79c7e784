"""Each limit refuses with its own code, and the defaults leave room for real use."""
import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support.harness import BIN, ROOT, World, wait_until
from support.peer import Channel, Closed, Peer, dial, framed, new_key
from support.table import X_WINS, Table


def limited(world, *flags, **limits):
    return world.server(*flags, settings={f"limits.{key}": value for key, value in limits.items()})


def turned_away(connection):
    with pytest.raises(Closed) as closed:
        Channel(connection).read_payload()
    assert " " in closed.value.goodbye.reason.message
    return closed.value.code


def gets_in(server, **dialling):
    try:
        return Peer(server.port, "", **dialling)
    except (Closed, ConnectionError):
        return None


def test_the_page_says_what_happens_past_every_limit():
    usage = subprocess.run([BIN / "meadowd", "--help"], capture_output=True, text=True).stdout
    page = (ROOT / "docs" / "guarantees.md").read_text()
    real = set(re.findall(r"^ +(limits\.\w+) ?=", usage, re.M))
    assert real and set(re.findall(r"`(limits\.\w+)`", page)) == real


def test_frame_size(world):
    peer = Peer(limited(world, frame_bytes=1024).port, "north")
    request = peer.sealed_request("say", room="lawn", text="x" * 994)
    assert len(request) == 2 + 1024
    peer.write(request)
    assert peer.expect("reply").error.code == "not_seated"
    peer.write((1025).to_bytes(2, "big"))
    assert peer.farewell() == "frame_too_big"


def test_handshake_time_and_silence(world):
    server = limited(world, handshake_timeout="2s", silence_timeout="4s")
    descriptors = server.descriptors()
    mute, halfway, nameless = dial(server.port), Channel(dial(server.port)), Peer(server.port)
    halfway.write(framed(new_key().public.data))
    halfway.read_frame()
    silent = Peer(server.port, "north")
    assert turned_away(mute) == turned_away(halfway.socket) == "handshake_timeout"
    assert (nameless.farewell(), silent.farewell()) == ("handshake_timeout", "silent")
    wait_until(lambda: server.descriptors() == descriptors, "every socket to close")


@pytest.mark.parametrize("junk", [b"GET / HTTP/1.1\r\n\r\n", framed(b""), framed(bytes(31)),
                                  framed(bytes(32)), b"\xff" * 20000], ids=len)
def test_bytes_that_are_not_the_protocol_close_only_that_connection(world, junk):
    server = limited(world, signing_in=1, connections_per_address=3)
    table = Table(server)
    stranger = dial(server.port)
    stranger.sendall(junk)
    assert turned_away(stranger) == "bad_handshake"
    table.play(*X_WINS)
    assert gets_in(server), "the failed handshake still holds a place"


def test_connections_signing_in(world):
    server = limited(world, signing_in=2)
    table = Table(server)
    waiting = [Peer(server.port), Peer(server.port)]
    assert turned_away(dial(server.port)) == "server_busy"
    table.play(*X_WINS)
    waiting[0].close()
    wait_until(lambda: gets_in(server), "the abandoned handshake's place")


def test_connections_in_all_bind_even_a_trusted_address(world):
    server = limited(world, "--trust", "127.0.0.0/8", connections=2)
    table = Table(server)
    assert turned_away(dial(server.port, "127.0.0.2")) == "server_full"
    table.south.close()
    wait_until(lambda: gets_in(server), "the freed place")


def test_connections_and_new_accounts_per_address(world):
    server = limited(world, "--trust", "127.0.0.3", connections_per_address=3,
                     new_accounts_per_hour=2)
    north, south, third = Peer(server.port, "north"), Peer(server.port, "south"), Peer(server.port)
    assert turned_away(dial(server.port)) == "too_many_connections"
    assert third.refusal("hello", version=1, name="east") == "too_many_accounts"
    assert Peer(server.port, "east", source="127.0.0.2")
    assert [Peer(server.port, f"trusted-{n}", source="127.0.0.3") for n in range(5)]
    for peer in (north, south, third):
        peer.close()
    again = wait_until(lambda: gets_in(server), "the address to be let in")
    assert Peer(server.port, "north", north.key) and again
    assert Peer(server.port).refusal("hello", version=1, name="west") == "too_many_accounts"


def count_ipv6_addresses():
    """Runs in a network namespace of its own, whose loopback it can give addresses."""
    sources = ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for source in sources:
        subprocess.run(["ip", "address", "add", source, "dev", "lo", "nodad"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder))
        try:
            server = world.server(host="[::1]", settings={"limits.connections_per_address": 1})
            first, neighbour, elsewhere = (
                socket.create_connection(("::1", server.port), 30, (source, 0))
                for source in sources)
            assert turned_away(neighbour) == "too_many_connections"
            for admitted in (first, elsewhere):
                Channel(admitted).handshake(new_key())
        finally:
            world.close()


def test_an_ipv6_address_counts_with_its_whole_64():
    subprocess.run(["unshare", "--map-root-user", "--net", sys.executable, "-c",
                    "import test_limits; test_limits.count_ipv6_addresses()"],
                   cwd=Path(__file__).parent, env={**os.environ, "PYTHONPATH": str(ROOT / "tests")},
                   check=True)


def test_rooms_per_account_count_only_unfinished_ones_and_survive_a_restart(world):
    server = limited(world, rooms_per_account=2)
    table = Table(server)
    table.north.ask("play", game="graze", room="second")
    server.crash_and_restart()
    table.reconnect()
    assert table.north.refusal("play", game="graze", room="third") == "too_many_rooms"
    assert table.north.refusal("watch", room="third") == "no_such_room"
    table.play(*X_WINS)
    table.north.ask("play", game="graze", room="third")


def test_rooms_per_connection_and_in_memory(world):
    server = limited(world, rooms_per_connection=2, rooms_in_memory=3)
    north, south = Peer(server.port, "north"), Peer(server.port, "south")
    for peer, room in ((north, "one"), (north, "two"), (south, "three")):
        peer.ask("play", game="graze", room=room)
    assert north.refusal("watch", room="three") == "too_many_rooms"
    assert south.refusal("play", game="graze", room="four") == "server_full"
    north.ask("detach", room="one")
    north.ask("watch", room="three")


def test_requests_per_second(world):
    peer = Peer(limited(world, requests_per_second=2).port, "north")
    peer.write(b"".join(peer.sealed_request("list_online") for _ in range(40)))
    codes = [peer.expect("reply").error.code for _ in range(40)]
    assert codes[:9] == [""] * 9 and codes.count("rate_limited") > 20
    wait_until(lambda: peer.call("list_online").HasField("online"), "the allowance to refill")
    peer.write(b"".join(peer.sealed_request("list_online") for _ in range(400)))
    assert peer.farewell() == "rate_limited"


def test_chats_per_minute_are_counted_for_the_account(world):
    server = limited(world, chats_per_minute=2)
    table = Table(server)
    for _ in range(2):
        table.north.ask("say", room="lawn", text="hello")
    assert table.north.refusal("say", room="lawn", text="hello") == "rate_limited"
    table.south.ask("say", room="lawn", text="hello")
    table.reconnect("north")
    assert table.north.refusal("say", room="lawn", text="hello") == "rate_limited"


def test_a_classroom_behind_one_address_fits_the_defaults(world, server):
    pupils = [Peer(server.port, f"pupil-{number}") for number in range(200)]
    tables = [Table(server, f"desk-{n}", players=pupils[2 * n:2 * n + 2]) for n in range(100)]
    screens = [Peer(server.port, pupil.name, pupil.key) for pupil in pupils[:100]]
    for screen, table in zip(screens, tables):
        screen.ask("watch", room=table.room)
        table.play("1b")
        screen.expect("moved", ply=1)


def chatter(peer, lines):
    for _ in range(lines // 50):
        peer.write(b"".join(peer.sealed_request("say", room="lawn", text="x" * 500)
                            for _ in range(50)))
        peer.expect("reply", id=peer.last_id)
        peer.events.clear()


def test_a_spectator_who_stops_reading_is_skipped_forward_and_a_player_cut_off(world):
    server = limited(world, "--trust", "127.0.0.1", output_backlog_bytes=65536)
    north, south, spectator = (Peer(server.port, name, receive_buffer=size) for name, size in
                               (("north", None), ("south", 4096), ("east", 4096)))
    table = Table(server, players=(north, south))
    spectator.look("lawn")
    chatter(north, 2000)
    assert not table.look().seats[1].connected
    table.reconnect("south")
    table.play(*X_WINS[:4])
    assert spectator.expect("state", ply=4).history.moves == list(X_WINS[:4])
    assert len(spectator.pending("chat")) < 500 and not spectator.pending("moved")
    table.play(X_WINS[4])
    assert spectator.expect("moved").ply == 5
