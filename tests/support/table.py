"""Two players of the independent client at one game, for tests that need one under way."""
from support.peer import Peer

X_WINS = ("1a", "2a", "1b", "2b", "1c")


def outcome(state):
    winner = state.players[state.result.winner - 1].name if state.result.winner else None
    return winner, state.result.reason


def seated(state):
    return [seat.name for seat in state.seats]


def play_out(state, first, second):
    for ply, move in enumerate(X_WINS):
        assert not (first, second)[ply % 2].move(state, move, ply).HasField("error")


class Table:
    """North moves first. Keyword arguments are fields of Play."""

    def __init__(self, server, room="lawn", game="graze", players=None, **play):
        self.server = server
        self.north, self.south = players or (Peer(server.port, name) for name in ("north", "south"))
        entered = self.north.ask("play", game=game, room=room, **play).entered
        self.room, self.secret = entered.room, entered.secret
        self.south.ask("join", room=self.room, secret=self.secret)
        self.game_id = self.south.expect("state", room=self.room).game_id
        self.ply = 0

    @property
    def ref(self):
        return {"room": self.room, "game_id": self.game_id}

    def play(self, *moves):
        """Returns the last Moved."""
        for move in moves:
            mover = (self.north, self.south)[self.ply % 2]
            mover.ask("move", **self.ref, ply=self.ply, move=move)
            self.ply += 1
            moved = mover.expect("moved", room=self.room, ply=self.ply)
        return moved

    def look(self):
        """The State, as a guest who has just arrived sees it."""
        guest = Peer(self.server.port, "")
        state = guest.look(self.room, self.secret)
        guest.close()
        return state

    def reconnect(self, *names):
        for name in names or ("north", "south"):
            old = getattr(self, name)
            new = Peer(self.server.port, old.name, old.key)
            new.ask("join", room=self.room, resume=True)
            setattr(self, name, new)
