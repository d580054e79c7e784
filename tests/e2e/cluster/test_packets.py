"""A node is unharmed by packets that are damaged, or come from a newer version.

MEADOW_PACKETS=100000 sends that many at random."""
import json
import os
import random
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2, message_factory

from support.clustering import control, start_game
from support.engines import PASSWORD
from support.harness import PATIENCE_S, ROOT
from support.peer import Peer, fill, pb

PACKETS = int(os.environ.get("MEADOW_PACKETS", 750))
NUMBER = 1000
NEW_FIELD = b"\xfa\x07\x03new"  # Number 127.


def load_messages():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["protoc", f"-I{ROOT / 'proto'}", f"-o{folder}/set", "cluster.proto",
                        "admin.proto"], check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(Path(folder, "set").read_bytes()).file
    messages = message_factory.GetMessages(files)
    return (messages[f"meadow.{name}"] for name in ("Packet", "Item", "AdminReply"))


Packet, Item, AdminReply = load_messages()


def encode(message, **fields):
    return fill(message(), fields).SerializeToString()


class Impostor:
    """Plays another node to one real node, speaking NATS' text protocol."""

    def __init__(self, cluster, node):
        self.cluster, self.peer_number = cluster, cluster.number(node)
        self.generation = self.sent = 0
        self.items = []
        self.socket = socket.create_connection(("127.0.0.1", cluster.nats.port), PATIENCE_S)
        self.lines = self.socket.makefile("rb")
        login = json.dumps({"user": "meadow", "pass": PASSWORD, "verbose": False})
        self.socket.sendall(f"CONNECT {login}\r\nSUB meadow.*.{NUMBER} 1\r\n".encode())
        cluster.postgres.ask(f"INSERT INTO nodes VALUES ({NUMBER}, 1, 0, 0, {2 ** 62}, 0)")
        self.receive()

    def receive(self):
        while True:
            words = self.lines.readline().split()
            if words[0] == b"PING":
                self.socket.sendall(b"PONG\r\n")
            if words[0] == b"MSG":
                packet = Packet.FromString(self.lines.read(int(words[-1]) + 2)[:-2])
                if getattr(packet, "from") == self.peer_number:
                    break
        self.subject = b"%s.%d" % (words[1].rsplit(b".", 1)[0], self.peer_number)
        self.items += packet.items
        return packet

    def publish(self, data):
        self.socket.sendall(b"PUB %s %d\r\n%s\r\n" % (self.subject, len(data), data))

    def packet(self, *items):
        """Every packet and item has a field that this version lacks."""
        self.sent += 1
        return Packet(
            **{"from": NUMBER}, generation=self.generation, sequence=self.sent - 1, saving=True,
            items=[Item.FromString(encode(Item, **item) + NEW_FIELD) for item in items]
        ).SerializeToString() + NEW_FIELD

    def send(self, *items):
        self.publish(self.packet(*items))

    def expect(self, kind):
        while True:
            while self.items:
                if (item := self.items.pop(0)).kind == kind:
                    return item
            assert self.receive().generation <= self.generation, "it has started afresh"

    def sync(self):
        self.send({"kind": Item.WHO, "stay": 1, "number": 1})
        self.expect(Item.WHO_PART)

    def start_afresh(self):
        """A damaged packet may have put the other side in any generation."""
        heard, question = self.generation + 2 ** 16, None
        while not any(item.kind == Item.WHO_PART and item.stay == question for item in self.items):
            if heard > self.generation:
                self.generation, self.sent = heard + 1, 0
                question = self.generation
                self.send({"kind": Item.WHO, "stay": question, "number": 1})
            heard = self.receive().generation
        self.items = []

    def lure(self, node):
        """A guest of the real node who has asked for a room here, and the number of their stay."""
        self.cluster.postgres.ask(f"UPDATE rooms SET owner = {NUMBER} WHERE key = 'far'")
        guest = Peer(node.port, "")
        guest.send("watch", room="far")
        return guest, self.expect(Item.REQUEST).stay


@pytest.fixture
def meeting(cluster):
    """Two real nodes, and an impostor that talks to the first and holds the room `far`."""
    nodes = cluster.start(count=2)
    Peer(nodes[1].port, "east").ask("play", game="graze", room="far")
    impostor = Impostor(cluster, nodes[0])
    impostor.start_afresh()
    yield nodes, impostor
    impostor.socket.close()


def guest_at(stay):
    return {"kind": Item.OPEN, "stay": stay, "number": 1,
            "visitor": {"key": bytes(32), "address": bytes(16)}}


def test_unknown_fields_and_kinds_are_skipped_and_the_rest_is_served(meeting):
    nodes, impostor = meeting
    guest, stay = impostor.lure(nodes[0])
    impostor.send({"kind": 99, "stay": stay, "data": b"?"}, {"kind": -1}, {"kind": 0},
                  {"kind": Item.ASK_AGAIN, "stay": stay})
    asked = pb.Request.FromString(impostor.expect(Item.REQUEST).data)
    reply = encode(pb.Envelope, events=[{"reply": {"id": asked.id, "error": {"code": "novel"}}}])
    impostor.send({"kind": Item.EVENT, "stay": stay, "data": reply + NEW_FIELD, "flag": True})
    assert guest.expect("reply", id=asked.id).error.code == "novel"

    impostor.send(guest_at(7), {"kind": 99, "stay": 7}, {
        "kind": Item.REQUEST, "stay": 7, "data": encode(pb.Request, id=5, watch={"room": "far"})})
    assert impostor.expect(Item.ASK_AGAIN).stay == 7


def test_who_joins_lists_of_other_widths_and_reports_a_damaged_one(meeting):
    nodes, impostor = meeting

    def who(data):
        with ThreadPoolExecutor() as pool:
            command = pool.submit(control, nodes[0], "who")
            part = {"kind": Item.WHO_PART, "stay": impostor.expect(Item.WHO).stay, "data": data,
                    "flag": True}
            impostor.send(part, part)
            return command.result()

    for width in (1, 20):
        reply = AdminReply(columns=["column"] * width,
                           cells=[{"text": name} for name in ("up", "down") for _ in range(width)])
        rows = map(json.loads, who(reply.SerializeToString()).stdout.splitlines())
        assert sorted(row["name"] for row in rows if row["name"] != "east") == ["down", "up"]
    assert "Not every node answered" in who(b"\xff").stderr


def random_item(chance, stays):
    reason = {"code": "x", "message": "x" * chance.choice([1, 64980])}
    return {
        "kind": chance.choice([*range(16), -1, 2 ** 31 - 1] if chance.random() < 0.1 else
                              [kind for kind in range(15) if kind != Item.CLOSED]),
        "stay": chance.choice(stays), "room_id": chance.choice([0, 1, 2 ** 64 - 1]),
        "name": chance.choice(["", "far", "east", "\x1b[2J", "é" * 500]),
        "number": chance.choice([0, 1, 2 ** 32 - 1]), "flag": chance.random() < 0.5,
        "data": chance.choice([
            b"", b"graze", chance.randbytes(20), bytes(chance.choice([1, 65000, 70000])),
            encode(pb.Goodbye, reason=reason), encode(pb.Request, id=1, watch={"room": "lawn"}),
            encode(pb.Request, id=1, hello={"version": 1})]),
        "visitor": {"name": chance.choice(["", "", "north", "?" * 500]),
                    "key": bytes(chance.choice([32, 32, 32, 3])),
                    "address": bytes(chance.choice([16, 16, 16, 0]))}}


def damage(chance, data):
    at = chance.randrange(min(len(data), 80))
    return data[:at] + chance.randbytes(chance.randrange(3)) + data[at + 1:] * chance.randrange(2)


def test_random_and_damaged_packets_leave_play_as_it_was(meeting):
    nodes, impostor = meeting
    north, south, state = start_game(nodes)
    chance = random.Random(1)
    for _ in range(PACKETS // 50):
        guest, stay = impostor.lure(nodes[0])
        stays = [stay, stay, 0, 7, 2 ** 64 - 1]
        for _ in range(40):
            impostor.send(*(random_item(chance, stays) for _ in range(3)))
        impostor.sync()
        for _ in range(10):
            impostor.publish(damage(chance, impostor.packet(random_item(chance, stays))))
        impostor.publish(b"")
        impostor.start_afresh()
        guest.close()
        north.sync()
        south.sync()
    assert not south.move(state, "2c", ply=1).HasField("error")
    assert list(north.look("lawn").history.moves) == ["1b", "2c"]
