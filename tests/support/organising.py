"""Runs a tournament called Cup through the independent client, and recounts it."""
import itertools
import random
import re
from collections import Counter, defaultdict

from support.clustering import control
from support.harness import wait_until
from support.operating import ctl
from support.peer import Closed, Peer, pb

CUP = {"name": "cup"}
NAMES = ("north", "east", "south", "west", "centre", *(f"bot{each}" for each in "abcdefghjkmnpq"))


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


def come_back(server, old):
    def attempt():
        try:
            new = Peer(server.port, old.name, old.key)
            return not new.call("follow_tournament", **CUP).HasField("error") and new
        except Closed:
            return None
    return wait_until(attempt, "the tournament to come back")


def whole_wave(organiser):
    """The pairings in play once all have begun, or none at the end."""
    def begun():
        found = page(organiser, pb.GetTournament.PAIRINGS)
        wave = [pairing for pairing in found.pairings if pairing.room]
        is_over = found.tournament.phase == pb.PHASE_OVER
        return (is_over or 0 < len(wave) == found.tournament.playing) and [wave]
    return wait_until(begun, "a wave to begin")[0]


def ending(entrants, pairing, luck):
    """Plays a few moves, and returns who is to send what to end the game: a win or a draw."""
    pair = entrants[pairing.first - 1], entrants[pairing.second - 1]
    game = {"room": pairing.room, "game_id": pairing.game_id}
    for peer in pair:
        peer.ask("join", room=pairing.room, resume=True)
    state = pair[0].look(pairing.room)
    for ply in range(state.ply, 2):
        state = pair[ply].look(pairing.room)
        pair[ply].ask("move", **game, ply=ply, move=luck.choice(state.legal))
    if luck.randrange(3):
        return luck.choice(pair), "resign", game
    if not any(seat.offers_draw for seat in state.seats):
        pair[0].ask("draw", **game, ply=2)
    return pair[1], "draw", {**game, "ply": 2}


def play_through(organiser, entrants, strike):
    """`strike` brings a fault, and returns the servers to come back to. It is called once with half
    of a wave's games to go and once with none, by turns, while a result is on its way."""
    luck = random.Random(1)
    for turn in itertools.count():
        if not (wave := whole_wave(organiser)):
            return organiser
        *settled, (peer, kind, fields) = [ending(entrants, pairing, luck) for pairing in wave][
            :len(wave) if turn % 2 else len(wave) // 2 + 1]
        for each, what, about in settled:
            each.ask(what, **about)
        if luck.randrange(2):
            peer.ask(kind, **fields)
        else:
            peer.send(kind, **fields)
        if servers := strike():
            organiser, *entrants = [come_back(server, old) for server, old in
                                    zip(itertools.cycle(servers), (organiser, *entrants))]
        else:
            peer.ask("follow_tournament", **CUP)  # Answered once the result is in.


def read_archive(server):
    """Each game's players in order, and its winner or None, from the operator's records."""
    games = {}
    for row in ctl(server.data, "history"):
        record = control(server, "export", row["game_id"]).stdout.replace("\\n", "\n")
        assert "\ntournament: Cup\n" in record
        winner = re.search(r"^winner: (\w+)?", record, re.M)[1]
        games[row["game_id"]] = re.findall(r"^player: (\w+)", record, re.M), winner
    return games


def assert_recount(server, organiser):
    """Every pairing has one record, there are no others, and they give the table."""
    table, listed, games = places(organiser), pairings(organiser), read_archive(server)
    names = {place.entrant: name for name, place in table.items()}
    assert sorted((game_id, players) for game_id, (players, _) in games.items()) == sorted(
        (each.game_id, [names[each.first], names[each.second]]) for each in listed if each.second)
    byes = Counter(names[each.first] for each in listed if not each.second)
    scores = defaultdict(list)
    for players, winner in games.values():
        for name, opponent in (players, players[::-1]):
            scores[name].append((opponent, float(winner == name) if winner else 0.5))
    points = {name: byes[name] + sum(score for _, score in scores[name]) for name in table}
    is_swiss = page(organiser, pb.GetTournament.ACTS).tournament.format == "swiss"
    merits = {name: (points[name],
                     sum(points[other] * (1 if is_swiss else score) for other, score in results),
                     sum(score == 1 for _, score in results)) for name, results in scores.items()}
    assert {name: (place.rank, place.games, place.points, place.tiebreak, place.wins)
            for name, place in table.items()} == {
        name: (1 + sum(other > merit for other in merits.values()), len(scores[name]), *merit)
        for name, merit in merits.items()}
    return listed
