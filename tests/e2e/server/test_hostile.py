"""Abusive clients and text reach no one else."""
import contextlib
import os
import random
import unicodedata

import pytest

from support.harness import OPTIMISED_BIN, wait_until
from support.load import finish
from support.peer import Channel, Closed, Peer, dial, framed, new_key
from support.table import X_WINS, Table, outcome

ELSEWHERE = "127.0.0.2"
MEMORY_CAP_MIB = 96
DESCRIPTORS = 256


def pour(connection, data):
    """Sends what the server will take, and reads nothing."""
    connection.settimeout(1)
    with contextlib.suppress(OSError):
        connection.sendall(data)


def floods(port):
    peers = [Peer(port, f"flood-{number}", source=ELSEWHERE, receive_buffer=4096)
             for number in range(30)]
    kinds = (("watch", {"room": "lawn"}), ("list_rooms", {"with_states": True}),
             ("play", {"game": "sboard", "is_private": True}), ("get_game", {"secret": "x" * 4000}))
    for number, peer in enumerate(peers):
        kind, fields = kinds[number % len(kinds)]
        pour(peer.socket, b"".join(peer.seal(b"") if number < 2 else
                                   peer.sealed_request(kind, **fields) for _ in range(1500)))
    return peers


def half_open(port):
    connections = [dial(port, ELSEWHERE) for _ in range(150)]
    for connection in connections[::2]:
        pour(connection, framed(new_key().public.data))
    return connections


def byte_at_a_time(port):
    peers = [Peer(port, "", source=ELSEWHERE) for _ in range(10)]
    requests = [peer.sealed_request("list_online") for peer in peers]
    strangers = [dial(port, ELSEWHERE) for _ in range(40)]
    bystander = Peer(port, "")
    first_frame = framed(new_key().public.data)
    for at in range(len(first_frame)):
        for peer, request in zip(peers, requests):
            peer.write(request[at:at + 1])
        for stranger in strangers:
            pour(stranger, first_frame[at:at + 1])
        bystander.sync()  # So that the server reads each byte by itself.
    assert all(peer.expect("reply").HasField("online") for peer in peers)
    return [*peers, *strangers, bystander]


def oversized_and_random(port):
    chance, peers = random.Random(1), []
    for _ in range(25):
        peers += [Peer(port, "", source=ELSEWHERE) for _ in range(2)]
        peers.append(Channel(dial(port, ELSEWHERE)))
        pour(peers[-1].socket, chance.randbytes(200000))
        pour(peers[-2].socket, framed(bytes(65535)) * 20)
        pour(peers[-3].socket, peers[-3].seal(chance.randbytes(4000)))
    return peers


def descriptor_exhaustion(port):
    connections = [dial(port, ELSEWHERE) for _ in range(2 * DESCRIPTORS)]
    with pytest.raises(Closed, match="server_full"):
        Channel(connections[-1]).read_payload()
    return connections


@pytest.mark.parametrize("sanitized", [False, True], ids=["capped", "sanitized"])
def test_games_play_on_through_hostile_clients(world, sanitized):
    limits = ["prlimit", f"--nofile={DESCRIPTORS}"]
    # A sanitizer reserves more memory than any cap allows.
    build = {} if sanitized else {"folder": OPTIMISED_BIN}
    limits += [] if sanitized else [f"--data={MEMORY_CAP_MIB << 20}"]
    server = world.server("--trust", "127.0.0.1", wrapper=limits, **build)
    load = world.load(server, "--game", "graze", "--rooms", 2, "--rate", 100)
    table = Table(server)
    descriptors = server.descriptors()
    attacks = (floods, half_open, byte_at_a_time, oversized_and_random, descriptor_exhaustion)
    for attack, move in zip(attacks, X_WINS):
        connections = attack(server.port)
        table.play(move)
        for connection in connections:
            connection.close()
        wait_until(lambda: server.descriptors() == descriptors, f"the end of {attack.__name__}")
    assert outcome(table.look()) == ("north", "line")
    figures = finish(load)
    print(f"peak memory {server.memory_kib('VmHWM')} KiB", figures)
    assert figures["moves"] > 0 and figures["reconnects"] == 0


HOSTILE_TEXT = [b"a\x1b[2Jb", b"a\x1b]0;title\x07", b"a\rb", b"a\nb", b"a\0b", b"a\x7fb",
                "a\u009b2J".encode(), "a\u202eb".encode(), "a\u2066b".encode(), "a\u2028b".encode(),
                b"a\xffb", b"a\xc0\xafb", b"a\xed\xa0\x80b", b"a\xe2\x82"]


def is_harmless(text):
    return all(unicodedata.category(c) not in ("Cc", "Cf", "Zl", "Zp") for c in text)


def test_hostile_text_is_refused_and_never_echoed(server):
    table, stranger = Table(server), Peer(server.port)
    north = table.north
    for text in HOSTILE_TEXT:
        errors = [stranger.call("hello", version=1, name=text).error] + [
            north.call(kind, **fields).error for kind, fields in (
                ("say", {"room": "lawn", "text": text}), ("play", {"game": "graze", "room": text}),
                ("play", {"game": text}), ("move", {**table.ref, "move": text}),
                ("join", {"room": text}), ("get_profile", {"name": text}),
                ("get_leaderboard", {"game": text}), ("block", {"name": text}))]
        assert [error.code for error in errors[:3]] == ["bad_name", "bad_text", "bad_name"], text
        assert all(error.code and is_harmless(error.message) for error in errors), text
    table.south.sync()
    assert not table.south.pending("chat")
    assert all(map(is_harmless, server.program.stderr().split("\n")))


def test_accents_cjk_and_emoji_reach_the_other_player(world, server):
    command = world.command(server, "south", "--plain", "play", "graze", "--room", "lawn")
    south = world.spawn(command, env={**os.environ, "LC_ALL": "C.UTF-8"})
    south.next_line(lambda line: "meadow://" in line)
    north = Peer(server.port, "north")
    north.ask("join", room="lawn")
    text = "déjà vu, 草原, 🌼 👩\u200d🌾 '; %s <b>"
    north.ask("say", room="lawn", text=text)
    assert text in south.next_line(lambda line: "vu" in line and "<b>" in line)


def test_names_that_look_alike_cannot_both_exist(server):
    Peer(server.port, "Iolo").close()
    server.crash_and_restart()
    stranger = Peer(server.port)
    for name in ("Iolo", "iOLO", "lolo", "1010", "I0I0", "bot-easy", "B0T-HARD"):
        assert stranger.refusal("hello", version=1, name=name) == "name_taken", name
    for name in ("x", "x" * 21, "Iol\u043e", "two words"):
        assert stranger.refusal("hello", version=1, name=name) == "bad_name", name
    assert stranger.ask("hello", version=1, name="Iola").welcome.name == "Iola"


def test_a_race_for_a_name_has_one_winner(server):
    racers = [Peer(server.port) for _ in range(8)]
    for racer, name in zip(racers, ("solo", "SOLO", "s0lo", "so1o") * 2):
        racer.send("hello", version=1, name=name)
    assert sorted(racer.expect("reply").error.code for racer in racers) == [""] + ["name_taken"] * 7
