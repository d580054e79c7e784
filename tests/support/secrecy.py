"""Plays hush.lua, and records every byte that anyone is sent before its last move."""
import base64
import contextlib
import json
import re
import socket
import threading
from pathlib import Path

from support.harness import ROOT, wait_until
from support.peer import Channel, Closed, FakeServer, Peer, dial, new_key
from support.web import HTML, Site
from support.websocket import WebSocket

RULES = Path(__file__).with_name("hush.lua").read_text()
# What each may be told: its own seat's secrets, or none.
ENTITLED = {"north": {1}, "east": {2}, "south": {3}, "west": {4}, "spectator": set(),
            "watching client": set(), "http": set(), "log": set()}
ROUTES = re.findall(r'\{"(/[^"]*)", ON_', (ROOT / "server/edge/http/routes.c").read_text())
PLIES = 12


class RecordedPeer(Peer):
    def __init__(self, port, name, heard, key=None):
        self.heard = heard
        super().__init__(port, key=key)
        self.name = name
        self.ask("hello", version=1, name=name, views=True)

    def read_plaintext(self):
        plaintext = super().read_plaintext()
        self.heard += plaintext
        return plaintext


class RecordedBrowser(RecordedPeer):
    def connect(self, port):
        return WebSocket(dial(port))


class Relay(FakeServer):
    """Stands between one real client and the test's server, and keeps what the server says."""

    def __init__(self, port, heard):
        super().__init__()
        self.port, self.heard, self.key = port, heard, new_key()
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        while self.listener.fileno() >= 0:
            with contextlib.suppress(OSError, Closed):
                client = self.accept(self.key)
                with client.socket, dial(self.port) as connection:
                    server = Channel(connection)
                    server.handshake(self.key)
                    threading.Thread(target=self.carry, args=(client, server, bytearray()),
                                     daemon=True).start()
                    self.carry(server, client, self.heard)

    @staticmethod
    def carry(source, sink, kept):
        with contextlib.suppress(OSError, Closed):
            while True:
                kept += (plaintext := source.read_plaintext())
                sink.write(sink.seal(plaintext))
        with contextlib.suppress(OSError):
            sink.socket.shutdown(socket.SHUT_RDWR)


def ask_for_everything(peer, game_id):
    for mine in (False, True):
        peer.call("list_rooms", mine=mine, with_states=True)
    peer.call("list_online")
    peer.call("get_rules")
    for name in ("north", "east", "south", "west"):
        peer.call("get_profile", name=name)
        peer.call("list_games", name=name)
    peer.call("get_game", game_id=game_id)
    for player in range(5):
        peer.call("get_replay", game_id=game_id, player=player)


def fetch_everything(site, game_id, heard):
    for route in ROUTES:
        for path in {route.replace("*", word) for word in ("lawn", "hush", "north", game_id)}:
            # Without HTML, this one is a stream, and is followed from the start.
            for headers in [HTML] + [{}] * (path != "/watch/lawn"):
                response = site.get(f"{path}?states&player=1&seat=1", headers=headers)
                heard += f"{response.getheaders()}{response.text}".encode()


class Game:
    """North has two connections, east is a browser, south is a real client and west resigns."""

    def __init__(self, world, rules, client_folder):
        (world.folder / "hush.lua").write_text(rules)
        self.site = site = Site(world, "--rules", world.folder, "--trust", "127.0.0.1",
                                "--web-play", settings={"log.level": "debug"})
        self.heard = {who: bytearray() for who in ENTITLED}
        self.keys = {name: new_key() for name in ("north", "east", "west", "")}
        self.relays = [Relay(site.server.port, self.heard[who])
                       for who in ("south", "watching client")]
        self.streams = []
        self.connect()
        self.north.ask("play", game="hush", room="lawn", players=4, rated=True)
        self.spectator.ask("watch", room="lawn")
        self.east.ask("join", room="lawn")
        self.south = world.client(self.relays[0], "south", "--json", "join", "lawn",
                                  folder=client_folder)
        self.south.expect("state")
        self.watcher = world.client(self.relays[1], "upper", "--json", "watch", "lawn",
                                    folder=client_folder)
        self.west.ask("join", room="lawn")
        self.game_id = self.north.look("lawn").game_id

    def connect(self):
        port = self.site.server.port
        self.north, self.lobby, self.west, self.spectator = (
            RecordedPeer(port, name, self.heard[name or "spectator"], self.keys[name])
            for name in ("north", "north", "west", ""))
        self.east = RecordedBrowser(self.site.port, "east", self.heard["east"], self.keys["east"])

    def follow(self):
        self.spectator.ask("watch", room="lawn")
        self.streams += [self.site.curl("/watch/lawn", "-H", f"Accept: {kind}")
                         for kind in ("*/*", "text/event-stream")]

    def bid(self, peer):
        state = peer.look("lawn")
        assert peer.move(state, "nonsense").error.code == "bad_move"
        assert peer.move(state, state.legal[1]).error.code == "rules_failed"
        assert not peer.move(state, state.legal[0]).HasField("error")
        peer.move(state, state.legal[1])

    def bid_from_text(self, ply):
        turn = self.south.expect("your_turn", ply=lambda seen: seen >= ply)
        self.south.send(turn["legal"][0])
        self.south.expect("ok", line=turn["legal"][0])

    def pry(self, ply):
        """Returns once everyone has been told of that ply, and has asked for all that they can."""
        def shows(lines):
            return any(f"After {ply} bids" in line for line in lines[:])
        for program in (self.south, self.watcher, *self.streams[-2:]):
            wait_until(lambda: shows(program.lines), f"ply {ply} in {program.process.args}")
        for peer in (self.north, self.lobby, self.east, self.west, self.spectator):
            ask_for_everything(peer, self.game_id)
        fetch_everything(self.site, self.game_id, self.heard["http"])

    def play_all_but_the_last_move(self):
        self.follow()
        self.bid_from_text(0)
        for peer in (self.north, self.east, self.west):
            self.bid(peer)
        self.bid(self.east)
        self.pry(5)
        self.heard["log"] += self.site.server.program.stderr().encode()
        self.site.server.crash_and_restart()
        self.connect()
        for peer in (self.north, self.east, self.west):
            peer.ask("join", room="lawn", resume=True)
        self.follow()
        self.west.ask("leave", room="lawn", game_id=self.game_id)
        self.west.ask("watch", room="lawn")
        self.north.expect("moved", ply=6)
        self.bid(self.north)
        self.bid_from_text(4)
        self.north.expect("moved", ply=9)
        self.bid_from_text(8)
        self.bid(self.east)
        self.pry(PLIES - 1)
        self.heard["log"] += self.site.server.program.stderr().encode()
        self.heard["http"] += json.dumps([stream.lines for stream in self.streams]).encode()
        return {who: bytes(heard) for who, heard in self.heard.items()}


def secrets_told(world, rules=RULES, client_folder=None):
    """For each listener, the seats whose secrets it was sent, and "seed" if it was sent that."""
    game = Game(world, rules, client_folder)
    heard = game.play_all_but_the_last_move()
    game.bid(game.north)
    seed = game.north.look("lawn").result.seed
    assert len(seed) == 32 and b"hush.lua, line 28" in heard["log"]
    for relay in game.relays:
        relay.listener.close()
    spellings = seed, seed.hex().encode(), base64.b64encode(seed)
    return {who: {int(seat) for seat in re.findall(rb"hush(\d)-", said)} |
            {"seed" for spelling in spellings if spelling in said} for who, said in heard.items()}
