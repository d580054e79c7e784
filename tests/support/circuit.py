"""Tournaments of a Lua game, one after another over WebSockets, that go on through any fault."""
import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from websockets.exceptions import InvalidHandshake

from support.harness import ROOT, wait_until
from support.peer import Closed, key_of, pb
from support.websocket import WebPeer

# No one forfeits for the time that a fault takes.
SETTINGS = {"server.rules": ROOT / "docs/examples/games", "http.web_play": "on",
            "rooms.first_move_timeout": "1h", "rooms.away_timeout": "1h"}
TERMS = {"game": "prizes", "options": [{"name": "cards", "value": "3"}],
         "clock": {"base_ms": 3_600_000}, "ticket": 1}
ENTRANTS = 4
OUTAGE_S = 90


class Entrant(WebPeer):
    def call(self, kind, /, **fields):
        reply = super().call(kind, **fields)
        if reply.error.temporary:
            raise Closed()
        return reply


class Cup:
    """A round robin, and all that its entrants were told. Any step may be cut short and redone."""

    def __init__(self, name):
        self.name, self.ref = name, {"name": name}
        self.is_made = self.has_begun = False
        self.moves, self.pairings = {}, {}

    def begin(self, peers):
        if not self.is_made:  # With the same ticket, it may be sent again.
            peers[0].ask("create_tournament", **self.ref, format="round-robin", terms=TERMS)
            self.is_made = True
        if peers[0].ask("follow_tournament", **self.ref).tournament.phase == pb.PHASE_WAITING:
            assert not self.has_begun, f"lost the start of {self.name}"
            for peer in peers:
                peer.ask("enter_tournament", **self.ref)
            peers[0].ask("start_tournament", **self.ref)
        self.has_begun = True

    def page(self, peer, part):
        return peer.ask("get_tournament", tournament=self.ref, part=part).tournament_page

    def read_pairings(self, peer):
        page = self.page(peer, pb.GetTournament.PAIRINGS)
        now = {each.number: (each.first, each.second, each.game_id, each.outcome)
               for each in page.pairings if each.game_id}
        for number, seen in self.pairings.items():
            known = len(seen) if seen[-1] else -1
            assert now.get(number, ())[:known] == seen[:known], f"lost pairing {number}: {seen}"
        self.pairings = now
        return page

    def play(self, peer, room, chance):
        peer.ask("join", room=room, resume=True)
        state = peer.look(room)
        if state.legal:
            move, place = chance.choice(state.legal), (state.game_id, state.ply)
            assert place not in self.moves, f"lost ply {state.ply} of {room}"
            assert not (reply := peer.move(state, move)).HasField("error"), reply
            self.moves[place] = move

    def step(self, peers, chance):
        """Makes a move in each game. Returns whether the tournament is over."""
        page = self.read_pairings(peers[0])
        for pairing in page.pairings:
            if pairing.room:
                mover = chance.choice((pairing.first, pairing.second))
                self.play(peers[mover - 1], pairing.room, chance)
        return page.tournament.phase == pb.PHASE_OVER

    def check(self, peers):
        """Each pairing has one record, with every move that was seen, and they give the table."""
        reader, names = peers[0], [peer.name for peer in peers]
        pairings = self.read_pairings(reader).pairings
        assert sorted((each.first, each.second) for each in pairings) == list(
            itertools.permutations(range(1, ENTRANTS + 1), 2))
        played = {game.game_id for name in names
                  for game in reader.ask("list_games", name=name).games.games}
        assert sorted(played) == sorted(each.game_id for each in pairings)
        moves, points = {}, Counter()
        for pairing in pairings:
            game = reader.ask("get_game", game_id=pairing.game_id).game
            seated = [names[pairing.first - 1], names[pairing.second - 1]]
            assert [player.name for player in game.players] == seated
            moves |= {(game.game_id, ply): move for ply, move in enumerate(game.history.moves)}
            for seat, name in enumerate(seated, 1):
                points[name] += game.result.winner == seat if game.result.winner else 0.5
        assert self.moves.items() <= moves.items(), f"lost a move of {self.name}"
        places = self.page(reader, pb.GetTournament.PLACES).places
        assert {place.name: place.points for place in places} == dict(points)


class Circuit:
    """Plays in a thread of its own, for the length of a `with`, at an HTTP port."""

    def __init__(self, port, pause_s=0.0):
        self.port, self.pause_s = port, pause_s
        self.cups, self.connections = [], 0
        self.last_cup, self.given_up = threading.Event(), threading.Event()
        self.chance = random.Random(1)

    def __enter__(self):
        self.pool = ThreadPoolExecutor(1)
        self.playing = self.pool.submit(self.play)
        return self

    def __exit__(self, *failure):
        self.given_up.set()
        self.pool.shutdown()

    def hold(self, cup, peers):
        for number in range(ENTRANTS):
            name = f"{cup.name}-{number}"
            peers.append(Entrant(self.port, name, key_of(name)))
        self.connections += ENTRANTS
        cup.begin(peers)
        while not cup.step(peers, self.chance):
            if self.given_up.wait(0 if self.last_cup.is_set() else self.pause_s):
                return
        cup.check(peers)

    def play(self):
        while not self.last_cup.is_set() and not self.given_up.is_set():
            self.cups.append(Cup(f"cup{len(self.cups)}"))
            while not self.given_up.is_set():
                peers = []
                try:
                    self.hold(self.cups[-1], peers)
                    break
                except (Closed, OSError, InvalidHandshake):
                    time.sleep(0.05)
                finally:
                    for peer in peers:
                        peer.close()

    def moves(self):
        return sum(len(cup.moves) for cup in self.cups)

    def await_play(self):
        before = self.moves()
        wait_until(lambda: self.moves() > before or self.playing.done() and self.playing.result(),
                   "a move in the tournament", OUTAGE_S, every_s=0.002)

    def finish(self):
        """Plays the last tournament to its end, and returns the figures."""
        self.last_cup.set()
        self.playing.result(OUTAGE_S)
        return {"tournaments": len(self.cups), "moves": self.moves(),
                "pairings": sum(len(cup.pairings) for cup in self.cups),
                "reconnects": self.connections - ENTRANTS * len(self.cups)}
