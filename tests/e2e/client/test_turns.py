"""Games played at leisure: challenges that wait, `wait`, and the sign of a turn in another room."""
import json

from support.scripting import do, lobby
from support.terminal import open_terminal


def test_wait_ends_only_once_it_is_your_move_even_after_a_crash(world, server):
    north = lobby(world, server, "north")
    do(north, "play graze --room lawn")
    south = lobby(world, server, "south")
    do(south, "join lawn")
    assert south.finish() == 0
    waiting = world.client(server, "south", "--json", "wait")
    while "south" not in [line["name"] for line in do(north, "who", "online")]:
        pass
    server.crash_and_restart()
    waiting.expect("connection", status="online")
    do(north, "1b")
    assert waiting.wait() == 0
    listed = json.loads(waiting.lines[-1])
    assert (listed["room"], listed["turn"], listed["ply"]) == ("lawn", "south", 1)
    assert world.client(server, "south", "wait").wait() == 0


def test_an_offline_player_finds_the_challenge_and_its_maker_gets_a_sign(world, server):
    assert lobby(world, server, "south").finish() == 0
    north = open_terminal(world, world.command(server, "north", "challenge", "south", "graze",
                                               "--room", "lawn"))
    north.see("Waiting for south")
    north.type("play sboard --bot easy\r")
    north.see("SBoard in")
    script = lobby(world, server, "north")
    south = lobby(world, server, "south")
    south.expect("challenge", room="lawn")
    do(south, "accept")
    script.expect("turn_elsewhere", room="lawn", game="graze")
    north.see("Your move in lawn")
    north.type("join lawn\r")
    north.see("Graze in lawn")
    assert "Your move in lawn" not in north.text()
