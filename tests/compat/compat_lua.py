"""Stores games of relics.lua, which has dice and secrets, and asks for them back."""
# mypy: allow-untyped-calls
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from support.peer import pb

RULES = Path(__file__).with_name("relics.lua")
GAME = RULES.stem
IN_PLAY = "digging"


def play(players: dict[str, Any], room: str, plies: int = 10_000) -> Any:
    """Always makes the same moves. Returns the State at the end, or after `plies`."""
    while True:
        states = {peer: peer.look(room) for peer in players.values()}
        peer, state = max(states.items(), key=lambda seen: len(seen[1].legal))
        if state.phase == pb.PHASE_OVER or state.ply >= plies:
            return state
        reply = peer.move(state, state.legal[(state.ply + 1) % len(state.legal)])
        assert not reply.HasField("error"), reply


def fill(players: dict[str, Any], close: Callable[[str], Any]) -> None:
    north, south = players.values()
    for room, plies in (("dug", 10_000), (IN_PLAY, 3)):
        north.ask("play", game=GAME, room=room, rated=True,
                  clock={"base_ms": 3_600_000, "move_ms": 3_000_000},
                  options=[{"name": "rounds", "value": "3"}])
        south.ask("join", room=room)
        play(players, room, plies)
    close("dug")


def replays(peer: Any, game_id: str, read: Callable[[Any], Any]) -> list[Any]:
    """Every position, as a spectator and each player saw it."""
    return [read(peer.ask("get_replay", game_id=game_id, player=seat).replay) for seat in range(3)]


def answers(players: dict[str, Any], read: Callable[[Any], Any]) -> Iterator[tuple[str, Any]]:
    north = players["north"]
    for game in north.ask("list_games", name="north", game=GAME).games.games:
        yield f"replay {game.room}", replays(north, game.game_id, read)
    for name, peer in players.items():
        peer.ask("join", room=IN_PLAY, resume=True)
        state = read(peer.look(IN_PLAY))
        yield f"{name} in {IN_PLAY}", {key: state[key] for key in ("view", "legal", "log")}
        peer.ask("detach", room=IN_PLAY)


def ending(players: dict[str, Any], read: Callable[[Any], Any]) -> dict[str, Any]:
    """Plays on. The rolls to come were fixed when the game began, so every build ends it alike."""
    for peer in players.values():
        peer.ask("join", room=IN_PLAY, resume=True)
    last = play(players, IN_PLAY)
    return {"result": read(last.result), "replay": replays(players["north"], last.game_id, read)}
