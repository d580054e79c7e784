"""Tournaments, through the independent client."""
import itertools

import pytest

from support.operating import ctl
from support.peer import Peer, pb
from support.table import X_WINS

NAMES = ("north", "east", "south", "west", "centre")
CUP = {"name": "cup"}


def organise(server, form, count, rounds=0, **terms):
    organiser = Peer(server.port, "organiser")
    made = organiser.ask("create_tournament", name="Cup", format=form, rounds=rounds,
                         terms={"game": "graze", **terms}).tournament
    entrants = [Peer(server.port, name) for name in NAMES[:count]]
    for entrant in entrants:
        entrant.ask("enter_tournament", name="cup", secret=made.secret)
    return organiser, entrants


def page(peer, part):
    return peer.ask("get_tournament", tournament=CUP, part=part).tournament_page


def places(peer):
    return {place.name: place for place in page(peer, pb.GetTournament.PLACES).places}


def pairings(peer):
    return list(page(peer, pb.GetTournament.PAIRINGS).pairings)


def play_wave(organiser, entrants):
    """The first seat wins each game of those that began last. Returns whether there were any."""
    wave = [pairing for pairing in pairings(organiser) if pairing.room]
    for pairing in wave:
        pair = entrants[pairing.first - 1], entrants[pairing.second - 1]
        for peer in pair:
            peer.ask("join", room=pairing.room, resume=True)
        for ply, move in enumerate(X_WINS):
            pair[ply % 2].ask("move", room=pairing.room, game_id=pairing.game_id, ply=ply, move=move)
    return bool(wave)


def test_a_round_robin_gives_each_pair_a_game_in_each_seat_through_crashes(server):
    organiser, entrants = organise(server, "round-robin", 3)
    organiser.ask("start_tournament", **CUP)
    assert entrants[1].expect("tournament", phase=pb.PHASE_PLAYING).room
    assert Peer(server.port, "late").refusal("enter_tournament", **CUP) == "entries_closed"
    while play_wave(organiser, entrants):
        server.crash_and_restart()
        organiser, *entrants = (Peer(server.port, old.name, old.key)
                                for old in (organiser, *entrants))
    played = pairings(organiser)
    assert sorted((each.first, each.second) for each in played) == list(
        itertools.permutations((1, 2, 3), 2))
    assert {(place.rank, place.points, place.games) for place in places(organiser).values()} == {
        (1, 2, 4)}
    assert organiser.ask("get_game", game_id=played[0].game_id).game.tournament == "Cup"
    (listed,) = organiser.ask("list_tournaments").tournaments.tournaments
    assert (listed.phase, listed.entrants, listed.organiser) == (pb.PHASE_OVER, 3, "organiser")


def test_a_swiss_has_byes_and_takes_a_latecomer(server):
    organiser, entrants = organise(server, "swiss", 3, rounds=3)
    organiser.ask("start_tournament", **CUP)
    assert entrants[2].expect("tournament", round=1).bye
    entrants.append(Peer(server.port, "west"))
    entrants[3].ask("enter_tournament", **CUP)
    while play_wave(organiser, entrants):
        pass
    table = places(organiser)
    assert (table["south"].byes, table["south"].games, table["west"].games) == (1, 2, 2)
    assert sum(place.points for place in table.values()) == 6
    assert len({frozenset((each.first, each.second)) for each in pairings(organiser)}) == 6


@pytest.mark.parametrize("way", ["quit", "sit idle", "withdraw"])
def test_no_one_absent_holds_up_a_round(world, way):
    server = world.server(settings={"rooms.first_move_timeout": "1s"})
    organiser, (north, east) = organise(server, "round-robin", 2)
    if way == "quit":
        east.close()
    organiser.ask("start_tournament", **CUP)
    if way == "withdraw":
        east.ask("withdraw", **CUP)
    while (news := north.expect("tournament")).phase != pb.PHASE_OVER:
        if news.room:
            north.ask("join", room=news.room, resume=True)
            if way == "sit idle":
                east.ask("join", room=news.room, resume=True)
            north.move(north.look(news.room), "1a")
    table = places(organiser)
    assert (table["north"].points, table["east"].forfeits) == (2, 2)
    assert [organiser.ask("get_game", game_id=each.game_id).game.result.reason
            for each in pairings(organiser)] == ["forfeit"] * 2


def test_the_organisers_acts_are_shown_and_last(server):
    organiser, entrants = organise(server, "round-robin", 4, is_private=True)
    stranger = Peer(server.port, "stranger")
    assert stranger.refusal("follow_tournament", **CUP) == "no_such_tournament"
    assert not stranger.ask("list_tournaments").tournaments.tournaments
    assert entrants[0].refusal("start_tournament", **CUP) == "not_host"
    organiser.ask("start_tournament", **CUP)
    first = pairings(organiser)[0]
    assert stranger.refusal("watch", room=first.room) == "no_such_room"
    entrants[0].ask("join", room=first.room)
    assert entrants[0].refusal("abort", room=first.room, game_id=first.game_id) == "not_allowed"
    correction = {"tournament": CUP, "pairing": 1, "outcome": pb.OUTCOME_DRAWN}
    assert organiser.refusal("correct_result", **correction) == "not_over"
    play_wave(organiser, entrants)
    assert entrants[0].refusal("again", room=first.room, game_id=first.game_id) == "not_allowed"
    organiser.ask("correct_result", **correction)
    organiser.ask("remove_entrant", tournament=CUP, name="EAST")
    assert entrants[1].refusal("enter_tournament", **CUP) == "removed"
    organiser.ask("cancel_tournament", **CUP)
    ctl(server.data, "erase", "west")
    server.crash_and_restart()
    organiser = Peer(server.port, "organiser", organiser.key)
    acts = page(organiser, pb.GetTournament.ACTS)
    assert [act.text for act in acts.acts] == [
        "organiser corrected game 1, north against (erased), to a draw.",
        "organiser removed east.", "organiser cancelled the tournament."]
    assert (acts.tournament.cancelled, acts.tournament.playing) == (True, 0)
    assert places(organiser)["north"].draws == 1


def test_what_cannot_be_a_tournament_is_refused(server):
    organiser, _ = organise(server, "swiss", 1)
    assert organiser.refusal("start_tournament", **CUP) == "too_few_entrants"
    good = {"name": "shield", "format": "swiss", "terms": {"game": "graze"}}
    for change, code in (({"format": "knockout"}, "bad_option"), ({"rounds": 21}, "bad_option"),
                         ({"terms": {"game": "garden"}}, "bad_option"),
                         ({"terms": {"game": "go"}}, "no_such_game"),
                         ({"name": "x" * 25}, "bad_name"), ({"name": "CUP"}, "room_exists")):
        assert organiser.refusal("create_tournament", **{**good, **change}) == code
    organiser.ask("create_tournament", **{**good, "format": "round-robin", "rounds": 20})
    for number in range(22):
        Peer(server.port, f"bot{number}x").ask("enter_tournament", name="shield")
    assert organiser.refusal("enter_tournament", name="shield") == "tournament_full"
