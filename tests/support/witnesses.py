"""Players who note all that a server shows them, so that it can be held to that later."""
import contextlib
import itertools
from dataclasses import dataclass, field

from support.peer import Closed, Peer, key_of, pb

TERMS = {"graze": {"rated": True},
         "sboard": {"rated": True, "options": [{"name": "target", "value": "3"}]},
         "garden": {"options": [{"name": "tick", "value": "1"}]}}


@dataclass
class SeenGame:
    room: str
    moves: dict = field(default_factory=dict)  # By ply, from 1.
    result: object = None

    def note(self, moves, event):
        for ply, move in moves:
            assert self.moves.setdefault(ply, move) == move, f"ply {ply} of {self.room} changed"
        if event.HasField("result"):
            self.result = event.result


class Sightings:
    def __init__(self):
        self.server_keys, self.accounts, self.games = set(), set(), {}

    def counts(self):
        games = self.games.values()
        return {"accounts": len(self.accounts), "moves": sum(len(game.moves) for game in games),
                "results": sum(game.result is not None for game in games)}

    def losses(self, port):
        """Yields a line for each thing that was seen, and that the server there does not have."""
        with contextlib.closing(Peer(port, "")) as guest:
            if self.server_keys - {guest.remote_key.data}:
                yield "lost the key"
            for name in self.accounts:
                if guest.call("get_profile", name=name).HasField("error"):
                    yield f"lost the account {name}"
            for game_id, seen in self.games.items():
                stored = guest.call("get_game", game_id=game_id).game
                if seen.result is not None and seen.result != stored.result:
                    yield f"lost the result in {seen.room}"
                if not stored.game_id and not guest.call("watch", room=seen.room).HasField("error"):
                    stored = guest.expect("state", room=seen.room)
                moves = stored.history.moves if stored.game_id == game_id else []
                if not seen.moves.items() <= dict(enumerate(moves, 1)).items():
                    yield f"lost a move in {seen.room}: saw {seen.moves}, and found {moves}"


class Witness(Peer):
    def __init__(self, port, name, sightings):
        self.sightings, self.games = sightings, {}
        super().__init__(port, key=key_of(name))
        self.name = name
        sightings.server_keys.add(self.remote_key.data)

    def receive(self):
        known = len(self.events)
        super().receive()
        for event in self.events[known:]:
            if event.reply.HasField("welcome"):
                self.sightings.accounts.add(self.name)
            if event.HasField("state"):
                state = event.state
                game = self.sightings.games.setdefault(state.game_id, SeenGame(state.room))
                game.note(enumerate(state.history.moves, 1), state)
                self.games[state.room] = game
            if event.HasField("moved"):
                moved = event.moved
                self.games[moved.room].note([(moved.ply, moved.move)], moved)


class Pair:
    """Plays one game after another, each under new names, and takes it up again after a crash."""

    def __init__(self, game, sightings, chance):
        self.game, self.sightings, self.chance = game, sightings, chance
        self.rooms = (f"{game}{number}" for number in itertools.count())
        self.room = next(self.rooms)

    def _play_game(self, port, players):
        for side in "north", "south":
            name = f"{self.room}-{side}"
            players[name] = player = Witness(port, name, self.sightings)
            player.ask("hello", version=1, name=name)
            player.ask("play", game=self.game, room=self.room, **TERMS[self.game])
        while (state := player.look(self.room)).phase != pb.PHASE_OVER:
            if state.turn:
                player = players[state.seats[state.turn - 1].name]
                assert not player.move(state, self.chance.choice(state.legal)).HasField("error")

    def play_until_cut_off(self, port):
        while True:
            players = {}
            try:
                self._play_game(port, players)
            except (Closed, ConnectionError):
                for player in players.values():
                    player.rest()
                return
            finally:
                for player in players.values():
                    player.close()
            self.room = next(self.rooms)
