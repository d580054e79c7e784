"""Tournaments, through the independent client."""
import itertools
import shutil

import pytest

from support.harness import ROOT, wait_until
from support.operating import ctl, ctl_failure, query, restart
from support.organising import (CUP, assert_recount, come_back, organise, page, pairings, places,
                                play_through, whole_wave)
from support.peer import Peer, pb
from support.table import X_WINS


def replay(world, server, game_id):
    record = world.folder / "game.txt"
    record.write_text(ctl(server.data, "export", game_id)[0]["record"])
    return world.run(server, None, "replay", record).stdout


def play_wave(organiser, entrants):
    """The first seat wins each game of those that began last. Returns whether there were any."""
    wave = [pairing for pairing in pairings(organiser) if pairing.room]
    for pairing in wave:
        pair = entrants[pairing.first - 1], entrants[pairing.second - 1]
        for peer in pair:
            peer.ask("join", room=pairing.room, resume=True)
        for ply, move in enumerate(X_WINS):
            pair[ply % 2].ask("move", room=pairing.room, game_id=pairing.game_id, ply=ply,
                              move=move)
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


@pytest.mark.parametrize("way", ["quit", "sit idle", "leave"])
def test_no_one_absent_holds_up_a_round(world, way):
    server = world.server(settings={"rooms.first_move_timeout": "1s"})
    organiser, (north, east) = organise(server, "round-robin", 2)
    if way == "quit":
        east.close()
    organiser.ask("start_tournament", **CUP)
    if way == "leave":
        east.ask("leave_tournament", **CUP)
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
    assert "north wins" in replay(world, server, pairings(organiser)[0].game_id)
    assert ctl(server.data, "check")[0]["damaged"] == 0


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
    assert [act.message for act in acts.acts] == [
        "organiser corrected game 1, north against (erased), to a draw.",
        "organiser removed east.", "organiser cancelled the tournament."]
    assert (acts.tournament.cancelled, acts.tournament.playing) == (True, 0)
    assert places(organiser)["north"].draws == 1
    assert ctl(server.data, "check")[0]["damaged"] == 0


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


@pytest.mark.parametrize("form, count, rounds, games", [("swiss", 19, 2, 18),
                                                        ("round-robin", 4, 1, 12)])
def test_each_pairing_is_played_once_through_kills_in_mid_round(server, form, count, rounds, games):
    def strike():
        server.crash_and_restart()
        return [server]

    organiser, entrants = organise(server, form, count, rounds)
    organiser.ask("start_tournament", **CUP)
    played = assert_recount(server, play_through(organiser, entrants, strike))
    assert len({(each.first, each.second) for each in played if each.second}) == games
    assert ctl(server.data, "check")[0]["damaged"] == 0


def test_a_round_that_is_half_begun_waits_for_space_and_outlasts_a_kill_and_a_restore(world):
    server = world.server(settings={"limits.rooms_in_memory": 3})
    organiser, entrants = organise(server, "swiss", 11, rounds=1)
    started = organiser.ask("start_tournament", **CUP).tournament
    assert (started.pairings, started.playing) == (3, 6)
    news = entrants[9].expect("tournament", round=1)
    assert not news.room and not news.bye
    server.kill()
    ctl(server.data, "backup", world.folder / "backup")
    ctl(world.folder / "restored", "restore", world.folder / "backup")
    server = world.server(data=world.folder / "restored")
    organiser, *entrants = (come_back(server, old) for old in (organiser, *entrants))
    played = assert_recount(server, play_through(organiser, entrants, lambda: None))
    assert sorted(seat for each in played for seat in (each.first, each.second)) == [*range(12)]
    assert len({row["room"].rsplit("-", 1)[1] for row in ctl(server.data, "history")}) == 5


def test_a_lua_game_is_played_out_and_stops_if_its_file_goes(world):
    rules = shutil.copytree(ROOT / "docs/examples/games", world.folder / "rules")
    server = world.server("--rules", rules)
    organiser, entrants = organise(server, "round-robin", 3, game="reversi")
    organiser.ask("start_tournament", **CUP)
    assert len(assert_recount(server, play_through(organiser, entrants, lambda: None))) == 6

    shield = {"name": "shield"}
    organiser.ask("create_tournament", **shield, format="swiss", rounds=2, terms={"game": "chess"})
    for entrant in entrants:
        entrant.ask("enter_tournament", **shield)
    organiser.ask("start_tournament", **shield)
    (rules / "chess.lua").unlink()
    ctl(server.data, "reload")
    entrants[0].ask("leave_tournament", **shield)
    assert organiser.expect("tournament", name="shield", phase=pb.PHASE_OVER).cancelled
    (act,) = organiser.ask("get_tournament", tournament=shield,
                           part=pb.GetTournament.ACTS).tournament_page.acts
    assert "no longer hosts" in act.message
    assert ctl(server.data, "check")[0]["damaged"] == 0


def test_only_a_block_with_the_organiser_keeps_someone_out(server):
    organiser, (north, east) = organise(server, "swiss", 2)
    south, west = Peer(server.port, "south"), Peer(server.port, "west")
    organiser.ask("block", name="south")
    west.ask("block", name="organiser")
    north.ask("block", name="east")
    assert south.refusal("enter_tournament", **CUP) == "tournament_full"
    assert west.refusal("enter_tournament", **CUP) == "not_allowed"
    organiser.ask("start_tournament", **CUP)
    (pairing,) = whole_wave(organiser)
    for peer in (north, east):
        assert peer.ask("join", room=pairing.room, resume=True).entered.seated


@pytest.mark.parametrize("in_memory", [True, False])
def test_the_banned_and_the_erased_are_not_paired(server, in_memory):
    organiser, _ = organise(server, "round-robin", 4)
    if not in_memory:
        restart(server)
    ctl(server.data, "ban", "north")
    ctl(server.data, "erase", "east")
    organiser = come_back(server, organiser)
    assert organiser.ask("start_tournament", **CUP).tournament.entrants == 2
    assert sorted(places(organiser)) == ["south", "west"]


def test_the_later_games_of_an_erased_entrant_store_nothing_under_their_account(server):
    organiser, _ = organise(server, "round-robin", 2, rounds=2)
    organiser.ask("start_tournament", **CUP)
    ctl(server.data, "erase", "north")
    wait_until(lambda: places(organiser)["east"].wins == 4, "all four games to be forfeited")
    server.stop()
    for table in ("played", "standings"):
        assert not query(server.data,
                         f"SELECT * FROM {table} WHERE account NOT IN (SELECT id FROM accounts)")


def test_a_tournament_that_never_starts_expires_but_a_game_in_one_does_not(server):
    organiser, _ = organise(server, "swiss", 2)
    organiser.ask("start_tournament", **CUP)
    for name in "abcdef":
        organiser.ask("create_tournament", name=name, format="swiss", terms={"game": "graze"})
        organiser.ask("enter_tournament", name=name)
    server.stop()
    query(server.data,
          "UPDATE tournaments SET active_s = active_s - 86400 * iif(key = 'f', 29, 31)")
    assert query(server.data, "SELECT expires_s FROM rooms") == [(0,)]
    server.start()
    guest = Peer(server.port, "")
    wait_until(lambda: [each.name for each in guest.ask("list_tournaments").tournaments.tournaments]
               == ["f", "Cup"], "the others to expire")
    assert query(server.data, "SELECT count(*) FROM entrants") == [(3,)]


@pytest.mark.parametrize("damage, finding", [
    ("UPDATE pairings SET outcome = 3 - outcome", "no record bears out the result of game 1"),
    ("DELETE FROM games", "no record bears out the result of game 1"),
    ("UPDATE entrants SET took_part = 0", "tournament cup cannot be loaded")])
def test_check_finds_a_damaged_tournament(server, damage, finding):
    organiser, entrants = organise(server, "swiss", 2)
    organiser.ask("start_tournament", **CUP)
    play_wave(organiser, entrants)
    server.stop()
    query(server.data, damage)
    assert finding in ctl_failure(server.data, "check")
