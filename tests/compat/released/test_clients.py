"""The programs of a release against today's server, and today's against the release's server."""
import json

import pytest

from compat_release import ONLY_FIRST
from support.harness import wait_until
from support.load import finish, wait_for_moves
from support.operating import ctl, greet, start_game
from support.organising import CUP, organise, pairings, play_through
from support.peer import Peer
from support.scripting import GAMES, do, final_state, lobby, results, take_turns
from support.terminal import ENTER, open_terminal


@pytest.fixture(params=["today", "released"], ids="{}_serves".format)
def server(request, world, builds):
    return world.server("--trust", "127.0.0.1", folder=builds[request.param])


@pytest.fixture
def other(server, builds):
    """The programs of the build that the server is not."""
    [folder] = set(builds.values()) - {server.folder}
    return folder


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_is_played_and_watched_through_a_crash(world, server, other, game):
    flags, moves, board, scores, result = GAMES[game]
    north = world.client(server, "north", "--json", "play", game, "--room", "den", "--private",
                         *flags, folder=other)
    invite = north.expect("state")["invite"]
    south = world.client(server, "south", "--json", "join", invite, folder=other)
    south.expect("state", players=["north", "south"])
    take_turns((north, south), moves[:2])
    spectator = world.client(server, "east", "--json", "watch", invite, folder=other)
    spectator.expect("state", ply=2, you=None)

    server.crash_and_restart()
    spectator.expect("connection", status="reconnecting")
    spectator.expect("connection", status="online")
    wait_until(lambda: sum(bool(row["rooms"]) for row in ctl(server.data, "who")) == 3,
               "all three to be back")
    take_turns((north, south), moves[2:], 2)
    for client in (north, south, spectator):
        state = final_state(client)
        assert (state["board"], state["scores"], state["result"]) == (board, scores, result)
    assert (north.finish(), south.finish(), spectator.wait()) == (0, 0, 0)


def test_a_challenge_leads_to_a_rating_and_a_record_that_both_builds_read(world, server, other):
    north = lobby(world, server, "north", folder=other)
    south = lobby(world, server, "south", folder=server.folder)
    assert {row["name"] for row in do(north, "who", "online")} == {"north", "south"}
    do(south, "challenge north graze --clock 5+3")
    north.expect("challenge", clock={"base_ms": 300000, "increment_ms": 3000}, rated=True)
    do(north, "accept")
    south.expect("your_turn")
    do(south, "0b")
    north.expect("your_turn")
    do(north, "1b")
    do(north, "say good luck")
    south.expect("chat", text="good luck")
    do(south, "resign")
    north.expect("rating", name="north", rating=1662)

    [game] = do(north, "history", "game")
    assert game["result"] == {"winner": "north", "reason": "resigned"}
    assert do(north, "profile south", "standing")[0]["rating"] == 1338
    assert [row["name"] for row in do(north, "leaderboard graze", "standing")] == ["north", "south"]
    record = world.folder / "game.txt"
    for writer, reader in ((other, server.folder), (server.folder, other)):
        record.write_text(world.run(server, None, "export", game["game_id"], folder=writer).stdout)
        replay = world.run(server, None, "--json", "replay", record, folder=reader)
        assert json.loads(replay.stdout.splitlines()[-1])["board"] == "100200000000", replay.stderr


def test_one_home_serves_both_builds_of_the_client(world, server, other):
    made, reused = (world.run(server, "north", "--json", "keys", folder=folder)
                    for folder in (other, server.folder))
    assert json.loads(made.stdout)["current"] and reused.stdout == made.stdout


def test_the_full_screen_plays(world, server, other):
    north = open_terminal(world, world.command(server, "north", "play", "graze", "--room", "lawn",
                                               folder=other))
    north.see("lawn")
    south = Peer(server.port, "south")
    wait_until(lambda: south.call("join", room="lawn").HasField("entered"), "the room")
    north.see("Your move")
    north.type("1b", ENTER)
    assert south.expect("moved").move == "1b"
    south.ask("say", room="lawn", text="well played")
    north.see("well played")


@pytest.mark.parametrize("game", ["graze", "sboard --target 2"])
def test_a_bot_of_each_build_finds_the_other_and_both_agree(world, server, builds, game):
    first, second = (
        world.client(server, name, "--level", "easy", "play", *game.split(), "--games", 2,
                     program="meadow-bot", folder=folder) for name, folder in builds.items())
    assert len(results(first)) == len(results(second)) == 2


def test_a_bot_plays_the_servers_bot(world, server, other):
    bot = world.client(server, "north", "play", "graze", "--bot", "easy", "--games", 1,
                       program="meadow-bot", folder=other)
    assert len(results(bot)) == 1


def test_load_sees_every_move_once_through_churn_and_a_crash(world, server, other):
    load = world.load(server, *"--game mix --rooms 6 --spectators 2 --tick 50 --churn 10".split(),
                      "--rate", 200, folder=other)
    wait_for_moves(load)
    server.crash_and_restart()
    wait_until(lambda: "reseated" in load.stderr(), "the clients to return")
    wait_for_moves(load)
    report = finish(load)
    assert (report["errors"], report["outages"]) == (0, 1)


def test_meadowctl_looks_and_moderates(server, other):
    def order(*words):
        return ctl(server.data, *words, folder=other)

    north, south = Peer(server.port, "north"), Peer(server.port, "south")
    start_game(north, south, "lawn")
    [status] = order("status")
    assert (status["state"], status["players_online"], status["moves"]) == ("serving", 2, 2)
    assert [(row["name"], row["rooms"]) for row in order("who")] == [
        ("north", ["lawn"]), ("south", ["lawn"])]
    assert [(row["room"], row["ply"]) for row in order("rooms")] == [("lawn", 2)]
    order("announce", "closing soon")
    assert north.expect("notice", code="announcement").message == "closing soon"
    order("mute", "south", "--for", "1h")
    assert south.refusal("say", room="lawn", text="hi") == "muted"
    order("unmute", "south")
    south.ask("say", room="lawn", text="hi")
    order("close", "lawn")
    assert north.expect("left").reason.code == "closed"
    order("ban", "south", "spam")
    assert south.farewell() == "banned"
    assert [ban["target"] for ban in order("bans")] == ["south"]
    order("unban", "south")
    [rekeyed] = order("rekey", "south")
    assert greet(server, "south", link_code=rekeyed["code"]).welcome.name == "south"
    assert order("signup-code")[0]["code"]
    order("kick", "north")
    assert north.farewell() == "kicked"
    order("erase", "north")
    assert greet(server, "north").welcome.name == "north"
    order("reload")
    order("drain")
    assert server.program.wait() == 0


@ONLY_FIRST
def test_a_move_time_is_refused_and_not_dropped_by_a_server_that_lacks_it(world, builds):
    server = world.server(folder=builds["released"])
    for flags in ([], ["--clock", "5+0"]):
        refused = world.run(server, "north", "play", "graze", "--move-time", 10, *flags)
        assert refused.returncode == 1 and "too old to limit each move" in refused.stderr
    assert ctl(server.data, "rooms") == []


@pytest.mark.parametrize("flags", [[], ["--clock", "5+0"]])
def test_the_release_replays_a_game_that_was_lost_on_its_move_time(world, builds, flags):
    server = world.server()
    north = world.client(server, "north", "--json", "play", "graze", "--bot", "easy",
                         "--move-time", 2, *flags)
    take_turns([north], ["1b"])
    record = world.folder / "game.txt"
    record.write_text(world.run(server, None, "export", final_state(north)["game_id"]).stdout)
    replay = world.run(server, None, "replay", record, folder=builds["released"])
    assert "wins (timeout)" in replay.stdout, replay.stderr


@pytest.mark.parametrize("cause", ["", "timeout", "crashed"])
@ONLY_FIRST
def test_the_release_follows_a_game_with_incidents_and_reads_any_that_it_could_have_played(
        world, builds, cause):
    server = world.server()
    north = Peer(server.port, "north")
    north.ask("play", game="graze", room="lawn", clock={"base_ms": 600000})
    south = world.client(server, "south", "--json", "join", "lawn", folder=builds["released"])
    south.expect("state", players=["north", "south"])
    game = {"room": "lawn", "game_id": north.look("lawn").game_id}
    north.ask("draw", **game)
    north.ask("detach", room="lawn")
    north.ask("join", room="lawn")
    north.ask("resign", **game, cause=cause, detail="said: \"no\" # [é] 1.")
    assert final_state(south)["result"] == {"winner": "south", "reason": cause or "resigned"}
    record = world.folder / "game.txt"
    record.write_text(world.run(server, None, "export", game["game_id"]).stdout)
    assert record.read_text().count("\nincident: ") == 4 and "\nstarted: " in record.read_text()
    replay = world.run(server, None, "replay", record, folder=builds["released"])
    if cause == "crashed":
        assert replay.returncode == 1 and 'The reason is "crashed"' in replay.stderr
    else:
        assert "south wins" in replay.stdout, replay.stderr


def test_the_release_reads_a_tournaments_games(world, builds):
    server = world.server()
    organiser, entrants = organise(server, "round-robin", 2, is_private=True)
    organiser.ask("start_tournament", **CUP)
    record = world.folder / "game.txt"
    for pairing in pairings(play_through(organiser, entrants, lambda: None)):
        record.write_text(ctl(server.data, "export", pairing.game_id)[0]["record"])
        replay = world.run(server, None, "replay", record, folder=builds["released"])
        assert replay.returncode == 0 and pairing.reason in replay.stdout, replay.stderr
