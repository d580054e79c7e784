"""meadow-bot and meadow-load against the real server."""
import json
import shutil
import signal
import subprocess

import pytest

from support.harness import BIN, wait_until
from support.load import finish, summary, wait_for_moves
from support.scripting import results
from support.web import Site

TRUST = ("--trust", "127.0.0.1/32")


def bot(world, server, name, words):
    return world.client(server, name, "--level", "easy", *words.split(), program="meadow-bot")


def start_load(world, server, words, *more):
    load = world.spawn(
        [BIN / "meadow-load", "--server", server.address, "--json", *words.split(), *more])
    wait_until(lambda: "running\n" in load.stderr() or load.process.poll() is not None, "seats")
    return load


@pytest.mark.parametrize("game", ["graze", "sboard --target 2"])
def test_two_bots_play_their_games_and_agree_on_the_results(world, server, game):
    host = bot(world, server, "north", f"play {game} --room lawn --private --games 3")
    guest = bot(world, server, None, f"join {host.next_line().split()[-1]} --games 3")
    assert len(set(results(host))) == 3
    assert results(guest) == results(host)
    assert [key.name for key in (world.home / "keys").iterdir()] == ["north.key"]


def test_a_game_that_had_ended_does_not_count_towards_games(world, server):
    first = results(bot(world, server, "north", "play garden --room bed --tick 50 --games 1"))
    second = results(bot(world, server, "north", "play garden --room bed --games 1"))
    assert len(first) == len(second) == 1 and first != second


def test_without_games_a_bot_accepts_each_rematch(world, server):
    host = bot(world, server, "north", "play graze --room lawn")
    host.next_line()
    assert len(results(bot(world, server, "south", "join lawn --games 2"))) == 2
    assert host.process.poll() is None


def test_a_bot_that_is_left_alone_looks_for_another_opponent(world, server):
    host = bot(world, server, "north", "play graze --games 2")
    for name in ("south", "east"):
        invite = host.next_line().split()[-1]
        guest = world.client(server, name, "--json", "join", invite)
        guest.send("leave")
        assert f"north wins, {name} resigned" in host.next_line()
    assert host.wait() == 0


def test_bots_wait_out_a_rate_limit(world):
    site = Site(world, settings={"limits.requests_per_second": 1})
    server = site.server
    host = bot(world, server, "north", "play graze --room lawn --games 4")
    guest = bot(world, server, "south", f"join {host.next_line().split()[-1]} --games 4")
    assert len(results(guest)) == len(results(host)) == 4
    assert any("rate_limited" in name and count for name, count in site.metrics().items())


def test_a_refused_bot_exits_1_and_wrong_usage_2(world, server):
    refused = world.run(server, "north", "join", "nowhere", program="meadow-bot")
    assert refused.returncode == 1 and "no_such_room" in refused.stderr
    wrong = world.run(server, "north", "play", "graze", "--target", "3", program="meadow-bot")
    assert wrong.returncode == 2 and "no option --target" in wrong.stderr


def test_a_bot_signs_up_with_a_code_and_then_needs_none(world):
    server = world.server(settings={"server.signup": "code"})
    made = subprocess.run([BIN / "meadowctl", "--data", server.data, "--json", "signup-code"],
                          check=True, capture_output=True)
    code = json.loads(made.stdout)["code"]

    def sign_in(name, *words):
        """A bot that gets in is then refused the room."""
        return world.run(server, name, "join", "nowhere", *words, program="meadow-bot").stderr

    assert "(signup_code_needed)" in sign_in("north")
    assert "(bad_signup_code)" in sign_in("north", "--signup-code", "wrong")
    assert "(bad_signup_code)" in sign_in("north", "--signup-code", "x" * 70000)
    assert "(no_such_room)" in sign_in("north", "--signup-code", code)
    assert "(bad_signup_code)" in sign_in("south", "--signup-code", code)
    assert "(no_such_room)" in sign_in("north", "--signup-code", code)
    assert "(no_such_room)" in sign_in("north")


def test_load_rides_out_churn_and_a_crash(world):
    server = world.server(*TRUST)
    load = start_load(world, server, "--game mix --rooms 6 --spectators 2 --idle 3 --tick 50 "
                                     "--churn 10 --seconds 300")
    wait_for_moves(load)
    server.kill()
    server.start()
    wait_until(lambda: "reseated" in load.stderr(), "the clients to return")
    wait_for_moves(load)
    report = finish(load)
    assert (report["connections"], report["errors"], report["outages"]) == (27, 0, 1)
    assert report["moves"] > 0 and report["reconnects"] >= 27
    assert 0 < report["p50_ms"] <= report["p99_ms"] and report["reseat_ms"] > 0


def test_load_notices_moves_that_the_server_lost(world):
    server = world.server(*TRUST)
    load = start_load(world, server, "--game sboard --target 285 --rooms 2 --rate 20 --seconds 300")
    server.kill()
    shutil.copytree(server.data, world.folder / "earlier", ignore=shutil.ignore_patterns("*.sock"))
    server.start()
    wait_until(lambda: "reseated" in load.stderr(), "the clients to return")
    wait_for_moves(load)
    wait_for_moves(load)
    server.kill()
    server.data = world.folder / "earlier"
    server.start()
    wait_until(lambda: "lost" in load.stderr(), "the loss to be noticed")
    load.process.send_signal(signal.SIGINT)
    load.process.send_signal(signal.SIGTERM)
    assert summary(load, 1)["errors"] > 0


def test_load_times_spectators_in_a_process_of_their_own(world):
    server = world.server(*TRUST)
    shared = ("--game graze --rooms 2 --spectators 3 --seed s --rate 100 --seconds 300",
              "--timings", world.folder / "timings")
    players = start_load(world, server, *shared, "--role", "players")
    spectators = start_load(world, server, *shared, "--role", "spectators", "--seconds", "1")
    report = summary(spectators)
    assert report["connections"] == 6 and report["spectator_samples"] > 0
    players.process.send_signal(signal.SIGTERM)
    assert summary(players)["connections"] == 4
    assert summary(start_load(world, server, *shared, "--seconds", "0.2"))["connections"] == 10


def test_load_holds_until_released_and_ends_after_a_count_of_moves(world):
    server = world.server(*TRUST)
    load = world.spawn([BIN / "meadow-load", "--server", server.address, "--json", "--hold",
                        *"--game graze --rooms 1 --moves 5 --seconds 300".split()])
    wait_until(lambda: "holding" in load.stderr(), "the clients to be seated")
    assert json.loads(world.run(server, "north", "--json", "rooms").stdout)["ply"] == 0
    load.process.send_signal(signal.SIGUSR2)
    report = summary(load)
    assert 5 <= report["moves"] < 10
    assert sum(count for _, count in report["histogram"]) == report["samples"] >= 5
    assert report["histogram"][-1][0] >= report["max_ms"]


def test_load_names_the_limit_that_refused_it(world):
    server = world.server(settings={"limits.new_accounts_per_hour": 3})
    load = start_load(world, server, "--game graze --rooms 4 --seconds 1")
    summary(load, 1)
    assert "a limit refused" in load.stderr() and "too_many_accounts" in load.stderr()


def test_a_bot_says_why_it_is_reconnecting(world, server):
    host = bot(world, server, "north", "play graze --room lawn")
    host.next_line()
    server.stop()
    assert wait_until(host.stderr, "a complaint") == (
        "meadow-bot: reconnecting: The server is stopping. Your games are saved.\n")
