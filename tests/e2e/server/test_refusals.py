"""Refusals that ordinary play seldom meets. Each must leave everything as it was."""
import contextlib
import json
import sqlite3

from support.operating import run
from support.peer import Peer
from support.table import X_WINS, Table, seated
from support.web import Site


def test_the_host_cannot_remove_an_opponent_in_play(server):
    table = Table(server)
    table.play(*X_WINS[:2])
    assert table.north.refusal("remove", room="lawn", name="south") == "not_allowed"
    assert seated(table.look()) == ["north", "south"]
    assert table.play(*X_WINS[2:]).result.reason == "line"


def test_again_for_a_game_that_was_never_in_the_room_is_stale(server):
    table, other = Table(server), Peer(server.port, "east")
    table.play(*X_WINS)
    other.ask("play", game="graze", room="verge")
    elsewhere = other.expect("state").game_id
    assert table.north.refusal("again", room="lawn", game_id=elsewhere) == "stale"
    assert not any(seat.wants_again for seat in table.look().seats)


def test_a_full_list_of_blocks_takes_another_once_one_is_undone(world):
    server = world.server("--trust", "127.0.0.1")
    names = [f"pest{number}" for number in range(201)]
    for name in names:
        Peer(server.port, name).close()
    north = Peer(server.port, "north")
    for name in names[:200]:
        north.ask("block", name=name)
    assert north.refusal("block", name=names[200]) == "too_many_blocks"
    north.ask("block", name=names[0], undo=True)
    assert set(north.ask("block", name=names[200]).blocked.names) == set(names[1:])


def test_a_damaged_record_is_called_damaged_and_spoils_no_other(world):
    site = Site(world)
    spoilt = Table(site.server)
    sound = Table(site.server, room="verge", players=(spoilt.north, spoilt.south))
    spoilt.play(*X_WINS)
    sound.play(*X_WINS)
    with contextlib.closing(sqlite3.connect(site.server.data / "meadow.db")) as database, database:
        database.execute("UPDATE games SET record = x'ff' WHERE id = (SELECT min(id) FROM games)")
    assert spoilt.north.refusal("get_game", game_id=spoilt.game_id) == "damaged"
    answer = site.get(f"/api/games/{spoilt.game_id}")
    assert (answer.status, json.loads(answer.text)["error"]["code"]) == (500, "damaged")
    assert site.json(f"/api/games/{sound.game_id}")["moves"] == list(X_WINS)
    assert sound.game_id in [
        game.game_id for game in sound.north.ask("list_games", name="north").games.games]


def test_meadowctl_answers_version_and_refuses_a_count_out_of_range(server):
    assert run("meadowctl", "--version").stdout.split()[1] == run(
        "meadowd", "--version").stdout.split()[1]
    refused = run("meadowctl", "--data", server.data, "who", "--limit", "0")
    assert refused.returncode == 2 and "from 1 to 100000" in refused.stderr


def test_a_nul_does_not_cut_an_option_short(server):
    north = Peer(server.port, "north")
    for name, value in (("target", "5\0" + "0" * 200), ("target\0ed", "5")):
        options = [{"name": name, "value": value}]
        assert north.refusal("play", game="sboard", options=options) == "bad_option"
    north.ask("play", game="sboard", options=[{"name": "target", "value": "5"}], ticket=1)
