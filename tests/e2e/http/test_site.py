"""What the site is made from: the lists of rooms and games, players, and replays."""
import json

import pytest

from support.peer import Peer
from support.table import X_WINS, Table
from support.web import Site, get


@pytest.fixture
def site(world):
    return Site(world)


@pytest.fixture(params=["sqlite", "postgres"])
def either(request, world):
    """A server on each store, with its HTTP port."""
    if request.param == "sqlite":
        site = Site(world)
        return site.server, site.port
    [node] = request.getfixturevalue("cluster").start(1)
    return node, node.http_port


def pages_of(port, path, name, key, between=lambda: None):
    pages, cursor = [], ""
    while cursor is not None:
        page = json.loads(get(port, f"{path}&cursor={cursor}").text)
        pages.append([item[key] for item in page[name]])
        cursor = page["next"]
        between()
    return pages


def test_live_rooms_lead_and_keep_their_places_and_finished_games_can_be_found(either):
    server, port = either
    players = [Peer(server.port, name) for name in ("north", "south")]
    tables = {room: Table(server, room, players=players, **play) for room, play in [
        ("old", {}), ("new", {}), ("won", {}), ("gave", {"game": "sboard"}),
        ("void", {"clock": {"base_ms": 60000}}), ("den", {"is_private": True})]}
    players[0].ask("play", game="graze", room="open")
    for room in ("won", "den"):
        tables[room].play(*X_WINS)
    tables["gave"].play("0,0", "5,5")
    players[0].ask("resign", **tables["gave"].ref)
    players[0].ask("abort", **tables["void"].ref)
    assert pages_of(port, "/api/rooms?limit=2", "rooms", "room") == [
        ["new", "old"], ["open", "void"], ["gave", "won"]]

    def stir():
        Peer(server.port, "").look("old")
        players[0].ask("draw", **tables["old"].ref)
        players[1].ask("decline_offer", **tables["old"].ref)
    assert sum(pages_of(port, "/api/rooms?limit=1", "rooms", "room", stir), [])[:3] == [
        "new", "old", "open"]

    for query, rooms in [("limit=1", [["gave"], ["won"]]), ("game=Graze", [["won"]]),
                         ("game=chess", [[]]),
                         ("player=south&limit=2", [["void", "gave"], ["won"]]),
                         ("player=south&game=sboard", [["gave"]])]:
        assert pages_of(port, f"/api/games?{query}", "games", "room") == rooms, query
    assert [game.room for game in players[0].ask("list_games").games.games] == ["gave", "won"]


def test_a_player_has_standings_and_games_as_json_and_as_text(site):
    table = Table(site.server, rated=True)
    table.play(*X_WINS)
    player = site.json("/api/players/NORTH/")
    assert (player["name"], player["online"], player["next"]) == ("north", True, None)
    assert [(row["game"], row["rating"]) for row in player["standings"]] == [("graze", 1662)]
    assert [(game["game_id"], game["title"], game["result"]) for game in player["games"]] == [
        (table.game_id, "Graze", {"winner": "north", "reason": "line"})]
    lines = site.get("/players/north").text.splitlines()
    assert lines[1] == "graze: rated 1662; won 1, drew 0, lost 0"
    assert lines[3].endswith(f"/games/{table.game_id}  graze: north (won), south")
    assert site.get("/players/nobody").status == 404


@pytest.mark.parametrize("ending", ["timeout", "resigned"])
def test_a_replay_ends_with_the_ratings_and_clocks_that_the_room_showed(site, ending):
    base_ms = 2000 if ending == "timeout" else 60000
    table = Table(site.server, rated=True, clock={"base_ms": base_ms})
    events = site.events("/watch/lawn/")
    table.play("1a", "2a")
    if ending == "resigned":
        events.event("audience", spectators=1)  # Comes after a second, while north's clock runs.
        table.north.ask("resign", **table.ref)
    while not (live := events.event("state", phase="over"))["seats"][0]["rating_change"]:
        pass
    game = site.json(f"/api/games/{table.game_id}?states&from=1")
    assert game["result"]["reason"] == ending and game["participants"] == live["participants"]
    assert [who["rating"] for who in game["participants"]] == [1338, 1662]
    assert [state["ply"] for state in game["states"]] == [1, 2]
    assert game["states"][-1]["clocks_ms"] == live["clocks_ms"]
    assert (live["clocks_ms"][0] == 0) == (ending == "timeout")
    table.north.ask("leave", **table.ref)
    assert events.event("state", players=["south"])["participants"][0]["name"] == "north"


def test_spectators_hear_their_number_between_moves(site):
    Table(site.server)
    first, second = site.events("/watch/lawn"), Peer(site.server.port, "")
    second.look("lawn")
    first.event("audience", spectators=2)
    first.close()
    second.expect("audience", spectators=1)


def test_a_secret_can_come_in_a_header_and_a_link_tells_curl_what_to_do(site):
    table = Table(site.server, is_private=True)
    table.play(*X_WINS)
    for path in (f"/watch/{table.room}", f"/api/games/{table.game_id}?states"):
        assert site.get(path, headers={"Meadow-Secret": table.secret}).status == 200
        assert site.get(path, headers={"Meadow-Secret": "wrong"}).status == 404
    said = site.get(f"/play/{table.room}").text
    assert "meadow join" in said and f"{site.url}/watch/{table.room}" in said
    assert site.get("/play/none").text == said.replace(table.room, "none")
    assert site.get("/play/%1b[2J").status == 404
    assert table.secret not in site.server.program.stderr()
