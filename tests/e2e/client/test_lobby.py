"""Finding games, looking things up, records, chat and devices, through --json and --plain."""
import json
import subprocess

from support.harness import BIN, PATIENCE_S
from support.scripting import ask, do, lobby


def finish_a_rated_game(world, server):
    north, south = lobby(world, server, "north"), lobby(world, server, "south")
    do(north, "challenge south graze --clock 5+3")
    south.expect("challenge", game="graze", clock={"base_ms": 300000, "increment_ms": 3000},
                 rated=True, **{"from": "north"})
    do(south, "accept")
    north.expect("your_turn")
    do(north, "0b")
    south.expect("your_turn")
    do(south, "1b")
    return north, south, do(north, "resign", "state")[-1]["game_id"]


def test_quick_play_is_rated_unless_casual_and_a_named_room_the_reverse(world, server):
    north = lobby(world, server, "north")
    for flags, rated in (("", True), ("--casual", False), ("--room a", False),
                         ("--room b --rated", True)):
        assert do(north, f"play graze {flags}", "state")[-1]["rated"] == rated
        do(north, "leave")
        result = world.run(server, "south", "--json", "play", "graze", *flags.split(),
                           text="leave\n")
        assert json.loads(result.stdout.splitlines()[0])["rated"] == rated


def test_quick_play_pairs_two_or_takes_a_bot(world, server):
    north, south, east = (lobby(world, server, name) for name in ("north", "south", "east"))
    do(north, "play sboard")
    do(south, "play sboard")
    north.expect("state", players=lambda names: sorted(names) == ["north", "south"])
    do(east, "play sboard")
    assert do(east, "bot easy", "state")[-1]["seats"][1]["bot"]


def test_a_declined_challenger_is_told(world, server):
    south = lobby(world, server, "south")
    assert ask(south, "decline")[-1]["code"] == "no_challenge"
    north = world.client(server, "north", "--json", "challenge", "south", "graze")
    south.expect("challenge")
    do(south, "decline north")
    north.expect("left", code="declined")
    assert north.wait() == 1


def test_a_rated_game_shows_in_profile_history_and_leaderboard(world, server):
    north, south, game_id = finish_a_rated_game(world, server)
    news = south.expect("rating", name="south")
    standing, = do(north, "profile south", "standing")
    assert (standing["rating"], standing["wins"]) == (news["rating"], 1)
    assert news["rating"] - news["rating_change"] == 1500
    game, = do(north, "history", "game")
    assert (game["game_id"], game["result"]) == (game_id, {"winner": "south", "reason": "resigned"})
    assert [row["name"] for row in do(north, "leaderboard graze", "standing")] == ["south", "north"]
    assert {row["name"] for row in do(north, "who", "online")} == {"north", "south"}
    assert "south wins (resigned)" in world.run(server, "north", "history").stdout
    unknown = world.run(server, "north", "profile", "nobody")
    assert unknown.returncode == 1 and "nobody" in unknown.stderr


def test_lists_come_in_pages(world, server):
    north = lobby(world, server, "north")
    for number in range(5):
        do(north, f"play graze --room lawn{number}")
    pages = [do(north, line, "room") for line in ("games --limit 2", "more", "more")]
    assert [len(page) for page in pages] == [2, 2, 1]
    assert len({room["room"] for page in pages for room in page}) == 5
    assert ask(north, "more")[-1]["code"] == "no_more"

    def rooms(*flags):
        result = world.run(server, "south", "--json", "rooms", *flags)
        return [json.loads(line) for line in result.stdout.splitlines()]
    *first, more = rooms("--limit", 3)
    assert first + rooms("--cursor", more["next"]) == rooms() == rooms("--limit", 2, "--all")
    assert len(rooms()) == 5


def test_an_exported_game_replays_forward_and_back_without_a_server(world, server):
    _, _, game_id = finish_a_rated_game(world, server)
    streamed = world.run(server, "east", "replay", game_id).stdout
    assert "Move 1 of 2: north played 0b, which threw away a win." in streamed
    assert "Result: south wins (resigned)." in streamed
    record = world.folder / "game.txt"
    text = world.run(server, "east", "export", game_id).stdout
    record.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    server.stop()
    assert world.run(server, "east", "replay", record).stdout == streamed
    result = world.run(server, "east", "--json", "replay", record,
                       text="back\nnext\n\nback\nfirst\nlast\ngoto 1\ngoto 9\n")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    frames = [line for line in lines if line["type"] == "replay"]
    assert [frame["ply"] for frame in frames] == [0, 1, 2, 1, 0, 2, 1]
    assert (frames[1]["board"], frames[1]["threw_away"]) == ("100000000000", "win")
    assert [line["line"] for line in lines if line["type"] == "error"] == ["back", "goto 9"]
    record.write_text(text.replace("1b", "0b"))
    damaged = world.run(server, "east", "replay", record)
    assert damaged.returncode == 1 and "game.txt, line " in damaged.stderr


def test_mute_block_and_remove_silence_someone(world, server):
    north, south, east = (lobby(world, server, name) for name in ("north", "south", "east"))
    do(north, "play garden --room bed")
    do(south, "join bed")
    do(east, "join bed")
    for silence, undo in (("mute", "unmute"), ("block", "unblock")):
        do(north, f"{silence} south")
        do(south, "say unheard")
        do(east, "say marker")
        assert north.expect("chat")["text"] == "marker"
        do(north, f"{undo} south")
        do(south, "say heard")
        assert north.expect("chat") == {"type": "chat", "from": "south", "text": "heard"}
    assert do(north, "block east", "blocked")[0]["names"] == ["east"]
    assert world.run(server, "north", "block").stdout == "Blocked: east.\n"
    do(north, "remove south")
    south.expect("left", code="removed")


def test_a_second_device_is_linked_listed_and_revoked(world, server):
    north = lobby(world, server, "north")
    command = [BIN / "meadow", "--server", server.address, "--home", world.folder / "laptop",
               "--name", "north", "--json"]
    laptop = world.spawn(command)
    laptop.expect("choose_name", code="name_taken")
    assert ask(laptop, "name north --link-code wrong")[-1]["code"] == "bad_link_code"
    do(laptop, f"name north --link-code {do(north, 'link', 'link_code')[0]['code']}")
    other, = (key for key in do(north, "keys", "key") if not key["current"])
    do(north, f"revoke {other['fingerprint']}")
    assert laptop.wait() == 1
    refused = subprocess.run([*command, "games"], capture_output=True, timeout=PATIENCE_S)
    assert refused.returncode == 1 and b"name_taken" in refused.stdout
