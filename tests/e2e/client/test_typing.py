"""Flags and typed lines as people type and paste them."""
import os
import shutil

import pytest

from support.harness import ROOT
from support.scripting import ask, do, lobby, meadow, objects


@pytest.mark.parametrize("typed, base_ms, increment_ms, shown", [
    ("3s+0", 3000, 0, "3s+0"), ("0.05+0", 3000, 0, "3s+0"), ("1m30s + 0.5", 90000, 500, "90s+0.5"),
    ("5", 300000, 0, "5+0"), ("1H+1M", 3600000, 60000, "60+60"),
])
def test_a_clock_is_written_and_shown_in_the_unit_that_suits_it(world, server, typed, base_ms,
                                                                increment_ms, shown):
    played = world.run(server, "north", "play", "graze", "--room", "lawn", "--clock", typed)
    assert played.stdout.startswith(f"You are playing Graze in lawn, {shown}, casual.")
    room, = objects(world.run(server, "north", "--json", "rooms").stdout, "room")
    assert room["clock"] == {"base_ms": base_ms, "increment_ms": increment_ms}


def test_a_tick_may_name_its_unit(world, server):
    for typed, ms in (("1.1s", 1100), ("250 ms", 250), ("300", 300)):
        played = world.run(server, "north", "--json", "play", "garden", "--private",
                           "--tick", typed)
        assert objects(played.stdout, "state")[0]["options"] == {"tick": ms}


@pytest.mark.parametrize("words, advice", [
    ("play graze --clock 0+1", "starts at zero"), ("play graze --clock 0+1", "--move-time 1"),
    ("play graze --clock 0+0", "leave --clock out"),
    ("play graze --clock 5 + 3", "'+' is too much"),
    ("play graze --move-time 0", "--move-time takes seconds"),
    ("play garden --move-time 5", "garden has no move time"),
    ("play graze \u2014clock 5+3", "two hyphens"), ("--home=~no-one/x rooms", "no user called"),
])
def test_a_slip_is_told_with_its_remedy(tmp_path, words, advice):
    result = meadow("--server", "127.0.0.1:0", "--home", tmp_path, *words.split(), cwd=tmp_path)
    assert result.returncode == 2 and advice in result.stderr


def test_case_blanks_quotes_and_a_scripts_crlf_do_not_count(world, server):
    result = meadow("--Server", f" {server.address} ", "--home", f"{world.home}\r",
                    "--NAME=north\r", "Play", "Graze ", "--room", "'lawn'", "--json\r")
    state, = objects(result.stdout, "state")
    assert (state["room"], state["you"]) == ("lawn", "north")
    assert (world.home / "keys" / "north.key").exists()
    bot = world.client(server, "south", "JOIN", f"<{state['invite']}>", program="meadow-bot")
    assert bot.next_line().startswith("south plays graze")


def test_a_pasted_command_and_a_slash_are_understood(world, server):
    host = world.client(server, "north", "--plain", "play", "graze", "--room", "lawn", "--private")
    pasted = host.next_line(lambda line: "A friend joins" in line).split("with: ")[1]
    south = lobby(world, server, "south")
    assert do(south, pasted, "state")[-1]["players"] == ["north", "south"]
    do(south, "/say 'tis \"fine\"")
    host.next_line(lambda line: line == "<south> 'tis \"fine\"")
    assert ask(south, "/1b")[-1]["code"] == "bad_move"
    do(south, "exit")
    assert south.wait() == 0


def test_a_tilde_is_the_home_directory_where_no_shell_expands_it(world, server):
    (world.folder / "my opening.csv").write_text('"0","2"\r\n')
    shutil.copy(ROOT / "tests" / "data" / "graze-record.txt", world.folder / "game.txt")
    (elsewhere := world.folder / "elsewhere").mkdir()
    result = meadow("--server", server.address, "--home=~/keys-here", "--name", "north", "--json",
                    stdin=None, cwd=elsewhere, env={**os.environ, "HOME": str(world.folder)},
                    input='play sboard --room bed --opening="~/my opening.csv"\n'
                          'replay ~/game.txt\n')
    assert objects(result.stdout, "error") == []
    assert objects(result.stdout, "state")[0]["board"].startswith("..x.")
    assert objects(result.stdout, "replay")[0]["game_id"] == "k3v9x2"
    assert (world.folder / "keys-here" / "keys" / "north.key").exists()
    assert list(elsewhere.iterdir()) == []


def test_keys_in_a_folder_that_is_really_called_tilde_stay_in_use(world, server):
    def sign_in(home):
        return meadow("--server", server.address, f"--home={home}", "--name", "north", "games",
                      cwd=world.folder, env={**os.environ, "HOME": str(world.home)}).returncode
    assert sign_in("./~/meadow") == 0
    assert sign_in("~/meadow") == 0


def test_a_clock_that_an_existing_room_does_not_have_is_warned_of(world, server):
    north, south, east = (lobby(world, server, name) for name in ("north", "south", "east"))
    for host, room in ((north, "lawn"), (north, "lea")):
        assert do(host, f"play graze --room {room} --clock 5+3", "warning") == []
    assert do(south, "play graze --room lawn", "warning") == []
    warning, = do(east, "play graze --room lea --clock 1+0", "warning")
    assert "5+3" in warning["message"]
