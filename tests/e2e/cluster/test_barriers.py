"""What holds on one server holds across nodes."""
from support.clustering import await_online
from support.peer import Peer

MINUTE = {"base_ms": 60000}


def test_a_block_made_at_the_lobby_holds_on_another_node(cluster):
    nodes = cluster.start()
    north, pest = Peer(nodes[1].port, "north"), Peer(nodes[2].port, "pest")
    north.ask("play", game="graze", room="lawn")
    north.ask("block", name="pest")
    assert pest.refusal("join", room="lawn") == "room_full"


def test_an_account_has_one_allowance_of_chat_on_all_nodes(cluster):
    nodes = cluster.start(count=2, settings={"limits.chats_per_minute": 2})
    here = Peer(nodes[0].port, "north", source="127.0.0.2")
    there = Peer(nodes[1].port, "north", here.key, source="127.0.0.2")
    here.ask("play", game="graze", room="lawn")
    there.ask("play", game="graze", room="yard")
    there.ask("watch", room="lawn")
    for line in ("one", "two"):
        here.ask("say", room="lawn", text=line)
    there.expect("chat", text="two")
    assert there.refusal("say", room="yard", text="hello") == "rate_limited"


def test_a_timed_game_on_one_node_withdraws_a_challenge_on_another(cluster):
    nodes = cluster.start()
    north, south = Peer(nodes[1].port, "north"), Peer(nodes[2].port, "south")
    await_online(north, "north", "south")
    room = north.ask("play", game="graze", opponent="south", clock=MINUTE).entered.room
    other_device = Peer(nodes[2].port, "north", north.key)
    other_device.ask("play", game="graze", bot_level="easy", clock=MINUTE)
    south.expect("withdrawn", room=room)
    assert north.expect("left", room=room).reason.code == "lapsed"
