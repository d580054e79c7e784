"""Games from rules files, as HTTP shows them: only ever as a spectator sees them."""
import json

import pytest

from support.operating import ctl
from support.peer import Peer
from support.web import Site

NAMES = ("north", "east", "south")

# Everyone taps at once, round after round. Each seat has a word that only it is shown.
TAPS = """return {
  name = "taps", title = "Taps <b>", players = {2, 3}, hidden = true, rules = "Tap.",
  options = {rounds = {min = 1, max = 5000, default = 2, help = "How many"}},
  setup = function(game)
    local taps = {}
    for seat = 1, game.players do taps[seat] = 0 end
    return {taps = taps, rounds = game.options.rounds}
  end,
  moves = function(state, seat)
    if state.taps[seat] > math.min(table.unpack(state.taps)) then return {} end
    return {"tap " .. string.rep("x", 56)}
  end,
  play = function(state, seat, move, game)
    state.taps[seat] = state.taps[seat] + 1
    game.log("@" .. seat .. " taps")
    game.log("hush", seat)
    if math.min(table.unpack(state.taps)) < state.rounds then return end
    local ranks = {}
    for each = 1, game.players do ranks[each] = each end
    return {ranks = ranks, reason = "taps"}
  end,
  view = function(state, seat)
    return {{text = seat and "hush" or "Taps: " .. table.concat(state.taps, " ")},
            {text = string.rep("-", 80)}, scores = state.taps, data = {rounds = state.rounds}}
  end,
}
"""
TAP = "tap " + "x" * 56


@pytest.fixture
def site(world, tmp_path):
    (tmp_path / "taps.lua").write_text(TAPS)
    return Site(world, "--rules", tmp_path, "--trust", "127.0.0.1")


def seat(site, count, **play):
    peers = [Peer(site.server.port, name) for name in NAMES[:count]]
    peers[0].ask("play", game="taps", room="lawn", players=count, **play)
    for peer in peers[1:]:
        peer.ask("join", room="lawn")
    return peers, peers[0].look("lawn")


def tap(peers, state, plies):
    for ply in plies:
        peer = peers[ply % len(peers)]
        assert not peer.move(state, TAP, ply).HasField("error")
        peer.events.clear()


def test_the_rules_are_listed_and_follow_a_reload(site, tmp_path):
    games = site.json("/api/server")["games"]
    assert [game["game"] for game in games] == ["graze", "sboard", "garden", "taps"]
    assert games[3] == {
        "game": "taps", "title": "Taps <b>", "rules": "Tap.", "contest": True, "min_players": 2,
        "max_players": 3, "built_in": False, "hidden": True, "bots_guess": False, "options": [
            {"name": "rounds", "help": "How many", "default_value": "2", "min": 1, "max": 5000}]}
    (tmp_path / "taps.lua").unlink()
    ctl(site.server.data, "reload")
    assert site.json("/api/server")["games"] == games[:3]


def test_every_route_shows_a_hidden_game_as_a_spectator_sees_it(site):
    peers, state = seat(site, 3, rated=True)
    assert b"hush" in state.view
    text, events = site.stream("/watch/lawn"), site.events("/watch/lawn")
    tap(peers, state, range(1))
    live = events.event("state", ply=1)
    assert (live["acting"], live["scores"], live["moves"]) == (["east", "south"], [1, 0, 0], ["?"])
    assert (live["view"][0], live["data"]) == ({"text": "Taps: 1 0 0"}, {"rounds": 2})
    assert [line["text"] for line in live["log"]] == ["north taps"]
    assert (live["title"], live["open_seats"], live["seed"]) == ("Taps <b>", 0, None)
    [listed] = site.json("/api/rooms?states")["rooms"]
    assert (listed["acting"], listed["state"]["view"]) == (live["acting"], live["view"])
    assert "hush" not in json.dumps([live, listed]) and TAP not in json.dumps([live, listed])

    tap(peers, state, range(1, 6))
    over = events.event("state", phase="over")
    assert over["result"] == {"winner": "north", "reason": "taps", "ranks": [1, 2, 3]}
    streamed = text.response.read().decode()
    assert "* south taps\nTaps: 2 2 2\n" in streamed and "north wins by taps" in streamed
    game = site.json(f"/api/games/{state.game_id}?states")
    assert [game[key] for key in ("result", "seed", "seed_hash", "status", "scores")] == [
        over[key] for key in ("result", "seed", "seed_hash", "status", "scores")]
    assert (game["moves"], game["movers"]) == ([TAP] * 6, list(NAMES) * 2)
    assert [game["states"][1][key] for key in ("view", "data", "acting", "scores", "log")] == [
        live[key] for key in ("view", "data", "acting", "scores", "log")]
    assert (len(game["states"]), game["next_from"]) == (7, None)
    assert [row["name"] for row in site.json("/api/leaderboard/taps")["standings"]] == list(NAMES)
    assert site.json("/api/games?game=taps")["games"][0]["result"] == game["result"]
    assert "hush" not in json.dumps([over, streamed, game])


def test_a_long_game_comes_whole_and_its_positions_in_pages(site):
    peers, state = seat(site, 2, options=[{"name": "rounds", "value": "500"}])
    tap(peers, state, range(999))
    events = site.events("/watch/lawn")
    tap(peers, state, [999])
    over = events.event("state", phase="over")
    assert over["first_ply"] + len(over["moves"]) == 1000 and len(over["moves"]) <= 200
    assert len(peers[0].ask("get_game", game_id=state.game_id).game.history.moves) < 1000
    record = site.get(f"/games/{state.game_id}").text
    assert record.count(TAP) == 1000 and record.endswith(f"\n1000. east {TAP}\n")
    plies, start, pages = [], 0, 0
    while start is not None:
        page = site.json(f"/api/games/{state.game_id}?states&from={start}")
        plies += [frame["ply"] for frame in page["states"]]
        start, pages = page["next_from"], pages + 1
    assert plies == list(range(1001)) and pages > 1 and len(page["moves"]) == 1000
    assert site.json(f"/api/games/{state.game_id}?states&from=1001")["states"] == []
