"""No game waits on someone who is not there."""
import pytest

from support.harness import wait_until
from support.operating import ctl
from support.peer import Peer, pb
from support.table import Table, outcome, seated

MINUTE = {"base_ms": 60000}


def archived(table):
    return Peer(table.server.port, "").ask("get_game", game_id=table.game_id).game


@pytest.mark.parametrize("moves", [(), ("1a",)])
def test_a_timed_game_without_a_first_move_is_aborted(world, moves):
    table = Table(world.server(settings={"rooms.first_move_timeout": "1s"}), clock=MINUTE,
                  rated=True)
    if moves:
        table.play(*moves)
    state = table.south.expect("state", phase=pb.PHASE_OVER)
    assert (outcome(state), state.rated) == ((None, "aborted"), False)
    assert (outcome(archived(table)), archived(table).rated) == ((None, "aborted"), False)


def test_giving_up_on_a_first_mover_is_no_loss(server):
    table = Table(server, clock={"base_ms": 3000})
    table.south.ask("leave", **table.ref)
    assert outcome(archived(table)) == (None, "aborted")


def test_a_first_mover_who_quits_does_not_draw(world):
    table = Table(world.server(settings={"rooms.away_timeout": "200ms"}), clock=MINUTE)
    table.north.close()
    assert outcome(table.south.expect("state", phase=pb.PHASE_OVER)) == (None, "aborted")


def test_the_state_and_the_record_agree_that_a_game_of_one_move_is_unrated(server):
    table = Table(server, clock={"base_ms": 200}, rated=True)
    table.play("1a")
    state = table.north.expect("state", phase=pb.PHASE_OVER)
    assert (outcome(state), state.rated, archived(table).rated) == (
        ("north", "timeout"), False, False)


@pytest.mark.parametrize("way", ["quit", "leave", "play on another device"])
def test_a_timed_challenge_lapses_and_its_target_is_told(server, way):
    north, south = Peer(server.port, "north"), Peer(server.port, "south")
    room = north.ask("play", game="graze", opponent="south", clock=MINUTE).entered.room
    if way == "quit":
        north.close()
    elif way == "leave":
        north.ask("leave", room=room)
    else:
        Peer(server.port, "north", north.key).ask("play", game="graze", bot_level="easy",
                                                  clock=MINUTE)
    assert getattr(south.expect("withdrawn", room=room), "from") == "north"
    assert south.refusal("join", room=room) == "no_such_room"


def test_closing_a_game_before_its_first_move_leaves_a_record(server):
    table = Table(server)
    ctl(server.data, "close", "lawn")
    assert outcome(archived(table)) == (None, "aborted")


@pytest.mark.parametrize("stored", [False, True])
def test_a_ban_ends_the_players_games(world, stored):
    table = Table(world.server(settings={"rooms.idle_timeout": "1ms"}))
    table.play("1a", "2a")
    if stored:
        table.north.close()
        table.south.close()
        wait_until(lambda: not ctl(table.server.data, "status")[0]["rooms_in_memory"], "eviction")
    ctl(table.server.data, "ban", "north")
    assert outcome(archived(table)) == ("south", "resigned")
    assert seated(table.look()) == ["south"]


@pytest.mark.parametrize("clock", [{"move_ms": 9}, {"move_ms": 86400001},
                                   {"move_ms": 1000, "increment_ms": 1000}])
def test_a_move_time_that_makes_no_sense_is_refused(server, clock):
    assert Peer(server.port, "north").refusal("play", game="graze", clock=clock) == "bad_option"
