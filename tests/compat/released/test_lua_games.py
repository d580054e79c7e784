"""A release that has never heard of Lua, beside today's server."""
from compat_release import ONLY_FIRST
from support.harness import ROOT, wait_until
from support.peer import Peer
from support.scripting import final_state
from support.secrecy import ENTITLED, secrets_told

EXAMPLES = ROOT / "docs/examples/games"


def test_its_client_is_sent_no_secret_but_its_own(world, builds):
    assert secrets_told(world, client_folder=builds["released"]) == ENTITLED


@ONLY_FIRST
def test_its_client_plays_a_whole_game_from_text(world, builds):
    server = world.server("--rules", EXAMPLES)
    north = Peer(server.port, "north")
    north.ask("play", game="reversi", room="lawn")
    south = world.client(server, "south", "--json", "join", "lawn", folder=builds["released"])
    south.expect("state", players=["north", "south"])
    watcher = world.client(server, "east", "--plain", "watch", "lawn", folder=builds["released"])
    watcher.next_line(lambda line: "north 2, south 2" in line)
    for ply, move in enumerate(("d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4")):
        if ply % 2:
            assert move in south.expect("your_turn", ply=ply)["legal"]
            south.send(move.upper())
            north.expect("moved", ply=ply + 1)
        else:
            assert not north.move(north.look("lawn"), move).HasField("error")
    state = final_state(south)
    assert (state["scores"], state["result"]) == ([13, 0], {"winner": "north", "reason": "count"})
    watcher.next_line(lambda line: "north 13, south 0" in line)


@ONLY_FIRST
def test_a_lua_game_waits_until_its_last_node_has_gone(cluster, builds):
    (old,) = cluster.start(count=1, folder=builds["released"])
    _, new = cluster.start(count=1, settings={"server.rules": EXAMPLES})
    north = Peer(new.port, "north")
    for way in ({}, {"room": "lawn"}, {"bot_level": "easy"}, {"is_private": True}):
        error = north.call("play", game="liars", **way).error
        assert (error.code, error.temporary) == ("upgrading", True)
    old.stop()
    wait_until(lambda: north.call("play", game="liars", room="lawn").error.code != "upgrading",
               "the node to notice")
    assert north.look("lawn").script.hidden
