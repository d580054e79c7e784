"""Stores a finished tournament and one in mid-round, and asks for them back."""
# mypy: allow-untyped-calls
from collections.abc import Callable, Iterator
from typing import Any

from support.harness import wait_until
from support.peer import pb

ENTRANTS = ("ash", "birch", "cedar", "damson", "elm")
FINISHED, IN_PLAY = "autumn", "winter"
PARTS = ("places", "pairings", "acts")
TERMS = {"game": "graze", "clock": {"base_ms": 3_600_000}}


def page(peer: Any, name: str, part: str) -> Any:
    return peer.ask("get_tournament", tournament={"name": name},
                    part=pb.GetTournament.Part.Value(part.upper())).tournament_page


def in_play(peer: Any, name: str) -> list[Any]:
    """The open pairings once all have begun, or none at the end."""
    def begun() -> Any:
        found = page(peer, name, "pairings")
        wave = [pairing for pairing in found.pairings if pairing.room]
        is_over = found.tournament.phase == pb.PHASE_OVER
        return (is_over or 0 < len(wave) == found.tournament.playing) and [wave]
    return list(wait_until(begun, "the games to begin")[0])


def open_game(peers: list[Any], pairing: Any) -> Any:
    """Makes whichever of the first two moves are still to make. Returns the second player."""
    pair = peers[pairing.first - 1], peers[pairing.second - 1]
    for peer in pair:
        peer.ask("join", room=pairing.room, resume=True)
    for ply in range(pair[0].look(pairing.room).ply, 2):
        state = pair[ply].look(pairing.room)
        assert not pair[ply].move(state, state.legal[0]).HasField("error")
    return pair[1]


def settle(peers: list[Any], pairing: Any) -> None:
    open_game(peers, pairing).ask("resign", room=pairing.room, game_id=pairing.game_id)


def play_out(peers: list[Any], name: str) -> None:
    while wave := in_play(peers[0], name):
        for pairing in wave:
            settle(peers, pairing)


def fill(peers: list[Any], close: Callable[[str], Any]) -> None:
    """The first is the organiser. The rooms of finished games are closed, or they would expire."""
    organiser = peers[0]

    def begin(name: str, count: int, **plan: Any) -> None:
        organiser.ask("create_tournament", name=name, terms=TERMS, **plan)
        for peer in peers[:count]:
            peer.ask("enter_tournament", name=name)
        organiser.ask("start_tournament", name=name)

    begin(FINISHED, 2, format="round-robin")
    play_out(peers, FINISHED)
    organiser.ask("correct_result", tournament={"name": FINISHED}, pairing=1,
                  outcome=pb.OUTCOME_DRAWN)
    begin(IN_PLAY, 5, format="swiss", rounds=2)
    done, going = in_play(organiser, IN_PLAY)
    settle(peers, done)
    open_game(peers, going)
    for room in organiser.ask("list_rooms").rooms.rooms:
        if room.phase == pb.PHASE_OVER and room.room.startswith((FINISHED, IN_PLAY)):
            close(room.room)


def answers(peer: Any, read: Callable[[Any], Any]) -> Iterator[tuple[str, Any]]:
    yield "tournaments", read(peer.ask("list_tournaments").tournaments)
    for name in (FINISHED, IN_PLAY):
        for part in PARTS:
            yield f"{part} of {name}", read(page(peer, name, part))
        for pairing in page(peer, name, "pairings").pairings:
            if pairing.game_id and not pairing.room:
                game = peer.ask("get_game", game_id=pairing.game_id).game
                yield f"game {pairing.number} of {name}", read(game)


def play_on(peers: list[Any]) -> None:
    before = page(peers[0], IN_PLAY, "pairings").pairings
    for peer in peers:
        peer.ask("follow_tournament", name=IN_PLAY)
    play_out(peers, IN_PLAY)
    after = page(peers[0], IN_PLAY, "pairings").pairings
    assert [each.game_id for each in after[:3]] == [each.game_id for each in before]
    assert len({frozenset((each.first, each.second)) for each in after}) == len(after) == 6
    assert [each.reason for each in after if each.second] == ["resigned"] * 4
    assert sum(place.points for place in page(peers[0], IN_PLAY, "places").places) == 6
