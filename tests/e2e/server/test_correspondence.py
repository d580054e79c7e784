"""Games between people who are seldom there at once."""
from support.harness import wait_until
from support.operating import ctl, query
from support.peer import Peer, key_of, pb
from support.table import Table


def sign_in(server, name):
    peer = Peer(server.port, name, key_of(name))
    peer.sync()
    return peer


def go_offline(peer, witness):
    peer.close()
    wait_until(lambda: not witness.ask("get_profile", name=peer.name).profile.online, "a goodbye")


def challenge(peer, opponent):
    return peer.ask("play", game="graze", opponent=opponent, rated=True).entered.room


def waiting_for(server, name, witness):
    peer = sign_in(server, name)
    go_offline(peer, witness)
    return [each.room for each in peer.pending("challenge")]


def summonses(peer):
    peer.sync()
    return [(each.room, each.ply, each.seats[each.turn - 1])
            for each in peer.pending("turn_elsewhere")]


def test_each_connection_that_is_not_in_the_room_hears_once_that_it_is_its_move(server):
    north, south, phone, tablet = (sign_in(server, name) for name in ("north", *3 * ["south"]))
    table = Table(server, players=(north, south))
    tablet.ask("watch", room="lawn")
    table.play("1a")
    south.ask("draw", **table.ref, ply=1)
    table.play("2a")
    south.ask("detach", room="lawn")
    table.play("1b")
    assert summonses(phone) == [("lawn", 1, "south"), ("lawn", 3, "south")]
    assert summonses(south) == [("lawn", 3, "south")]
    assert summonses(north) == summonses(tablet) == []


def test_the_news_reaches_every_node(cluster):
    lobby, home, other = cluster.start()
    north, south = sign_in(home, "north"), sign_in(other, "south")
    table = Table(home, players=(north, south), game="sboard")
    for _ in range(4):  # The room's node learns that each has one connection.
        state = north.look("lawn")
        table.play(state.legal[0])
    devices = [sign_in(node, "south") for node in (lobby, other)]
    north.sync()
    table.play(north.look("lawn").legal[0])
    for device in devices:
        assert device.expect("turn_elsewhere", room="lawn").ply == 5
    assert summonses(south) == []

    for peer in (south, *devices):
        peer.close()
    wait_until(lambda: not north.ask("get_profile", name="south").profile.online, "a goodbye")
    room = challenge(north, "south")
    south = sign_in(other, "south")
    assert [each.room for each in south.pending("challenge")] == [room]
    north.ask("detach", room=room)
    south.ask("join", room=room)
    north.expect("turn_elsewhere", room=room, ply=0)


def test_a_challenge_waits_for_someone_who_is_offline(server):
    north, south = sign_in(server, "north"), sign_in(server, "south")
    go_offline(south, north)
    timed = north.call("play", game="graze", opponent="south", clock={"move_ms": 9000}).error
    assert timed.code == "not_online" and "without a time limit" in timed.message
    accepted, declined, withdrawn = (challenge(north, "SOUTH") for _ in range(3))
    assert north.refusal("play", game="graze", opponent="south") == "too_many_challenges"
    north.ask("leave", room=withdrawn)
    server.crash_and_restart()

    south = sign_in(server, "south")
    assert [(getattr(each, "from"), each.room, each.game, each.rated)
            for each in south.pending("challenge")] == [
                ("north", room, "graze", True) for room in (accepted, declined)]
    south.ask("decline", room=declined)
    south.ask("join", room=accepted)
    south.expect("state", phase=pb.PHASE_PLAYING)
    assert not sign_in(server, "south").pending("challenge")
    assert [each.room for each in sign_in(server, "north").ask("list_rooms", mine=True).rooms.rooms
            ] == [accepted]


def test_a_crowd_cannot_flood_a_player_and_a_block_looks_like_absence(world):
    server = world.server("--trust", "127.0.0.1")
    south, crowd = sign_in(server, "south"), [sign_in(server, f"guest-{n:02}") for n in range(18)]
    pest, late = crowd[0], crowd[-1]
    south.ask("block", name=pest.name)
    assert south.refusal("play", game="graze", opponent=pest.name) == "not_allowed"
    unseen = [challenge(pest, "south") for _ in range(3)]
    assert pest.refusal("play", game="graze", opponent="south") == "too_many_challenges"
    pest.ask("leave", room=unseen[0])
    assert south.refusal("join", room=unseen[1]) == "not_allowed"
    assert not south.pending("challenge") and not south.pending("withdrawn")
    go_offline(south, pest)

    rooms = [challenge(crowd[1 + n // 3], "south") for n in range(50)]
    assert late.refusal("play", game="graze", opponent="south") == "too_many_challenges"
    assert waiting_for(server, "south", pest) == rooms
    ctl(server.data, "ban", crowd[1].name)
    ctl(server.data, "erase", crowd[2].name)
    assert waiting_for(server, "south", pest) == rooms[6:]

    server.crash_and_restart()
    ctl(server.data, "erase", "south")
    assert query(server.data, "SELECT key FROM rooms") == []


def test_a_challenge_expires_with_its_room(world):
    server = world.server(settings={"rooms.unplayed_expiry": "1s"})
    north = sign_in(server, "north")
    go_offline(sign_in(server, "south"), north)
    challenge(north, "south")
    server.crash_and_restart()
    wait_until(lambda: not query(server.data, "SELECT key FROM rooms"), "the room to expire")
    assert not sign_in(server, "south").pending("challenge")
