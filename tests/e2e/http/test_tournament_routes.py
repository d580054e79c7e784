"""Tournaments as JSON and as text."""
import json

import pytest

from support.harness import wait_until
from support.peer import Peer, pb
from support.table import X_WINS
from support.web import HTML, Site, get

CUP = {"name": "cup"}


@pytest.fixture(params=["alone", "on the other node"])
def ports(request, world):
    """The players' port, and an HTTP port."""
    if request.param == "alone":
        site = Site(world)
        return site.server.port, site.port
    first, second = request.getfixturevalue("cluster").start(2)
    return first.port, second.http_port


def organise(port, names, form="swiss", **terms):
    entrants = [Peer(port, name) for name in names]
    secret = entrants[0].ask("create_tournament", name="Cup", format=form,
                             terms={"game": "graze", **terms}).tournament.secret
    for entrant in entrants:
        entrant.ask("enter_tournament", **CUP, secret=secret)
    return entrants, secret


def test_standings_pairings_boards_and_acts_come_as_json_and_as_text(ports):
    def read(path):
        return json.loads(get(ports[1], path).text)

    (north, south, _), _ = organise(ports[0], ("north", "south", "east"))
    assert "Open for entries" in get(ports[1], "/tournaments/cup").text
    north.ask("start_tournament", **CUP)
    game, bye = read("/api/tournaments/CUP")["pairings"]
    assert (game["outcome"], bye["second_entrant"], bye["outcome"]) == (None, None, "first_won")
    pair = [(north, south)[game[seat] - 1] for seat in ("first_entrant", "second_entrant")]
    for ply, move in enumerate(X_WINS):
        cup = read("/api/tournaments/cup?states")
        assert [(state["room"], state["ply"]) for state in cup["states"]] == [(game["room"], ply)]
        pair[ply % 2].ask("join", room=game["room"], resume=True)
        pair[ply % 2].ask("move", room=game["room"], game_id=game["game_id"], ply=ply, move=move)
    assert cup["states"][0]["tournament"] == "Cup"
    wait_until(lambda: north.look(game["room"]).spectators == 0, "the look-up leaving the room")
    north.ask("correct_result", tournament=CUP, pairing=1, outcome=pb.OUTCOME_DRAWN)

    cup = read("/api/tournaments/cup")
    assert cup["pairings"][0] == {**game, "outcome": "drawn", "reason": "line", "corrected": True,
                                  "room": None}
    assert (cup["phase"], cup["round"], cup["rounds"], cup["states"]) == ("playing", 2, 2, [])
    assert {place["name"]: place["points"] for place in cup["places"]}["east"] == 1
    assert sorted(place["points"] for place in cup["places"]) == [0.5, 1, 1.5]
    assert read("/api/tournaments/cup?from=2")["pairings"] == cup["pairings"][2:]
    assert read(f"/api/games/{game['game_id']}")["tournament"] == "Cup"
    assert [(each["name"], each["phase"], each["entrants"])
            for each in read("/api/tournaments")["tournaments"]] == [("Cup", "playing", 3)]

    lines = get(ports[1], "/tournaments/cup").text.splitlines()
    assert lines[0] == "Cup: graze, swiss, run by north. Round 2 of 2."
    assert lines[2].split()[:3] == ["rank", "name", "points"]
    assert [line.split()[:3] for line in lines[3:6]] == [
        [str(place["rank"]), place["name"], f"{place['points']:.1f}"] for place in cup["places"]]
    assert lines[-1] == cup["acts"][0]["message"] and lines[-1].endswith("to a draw.")


def test_a_private_tournament_looks_like_none_without_its_secret(world):
    site = Site(world)
    paths = [(f"{start}/tournaments/cup{query}", headers) for query in ("", "?secret=wrong")
             for start, headers in (("/api", {}), ("", {}), ("", HTML))]

    def answers():
        return [(answer.status, answer.text) for answer in
                (site.get(path, headers=headers) for path, headers in paths)]

    before = answers()
    (north, _), secret = organise(site.server.port, ("north", "south"), is_private=True)
    north.ask("start_tournament", **CUP)
    assert answers() == before and {status for status, _ in before} == {404}
    assert site.json("/api/tournaments")["tournaments"] == []
    text = site.get("/api/tournaments/cup?states", headers={"Meadow-Secret": secret}).text
    assert len(json.loads(text)["states"]) == 1 and secret not in text
    assert "south" in site.get(f"/tournaments/cup?secret={secret}").text
    assert secret not in site.server.program.stderr()
    assert site.get("/api/tournaments/cup?from=x").status == 400


def test_a_long_tournament_comes_in_pages_with_at_most_twelve_boards(world):
    site = Site(world, settings={"limits.silence_timeout": "1h"})
    entrants, _ = organise(site.server.port, [f"p{n}" for n in range(34)], "round-robin")
    entrants[0].ask("start_tournament", **CUP)
    assert len(site.json("/api/tournaments/cup?states")["states"]) == 12
    for entrant in entrants[1:]:
        entrant.ask("leave_tournament", **CUP)
    wait_until(lambda: "Finished" in site.get("/tournaments/cup").text, "the end", 60, every_s=0.2)
    first = site.json("/api/tournaments/cup")
    rest = site.json(f"/api/tournaments/cup?from={first['next_from']}")
    assert (first["next_from"], rest["next_from"]) == (1000, None)
    assert [each["number"] for each in first["pairings"] + rest["pairings"]] == list(
        range(1, 34 * 33 + 1))
