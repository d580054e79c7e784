"""A Play that is sent again through another node finds the room that the first one got."""
from support.clustering import bury_node
from support.harness import wait_until
from support.peer import Peer


def test_a_resent_play_finds_its_room_from_any_node(cluster):
    nodes = cluster.start()
    north, south = Peer(nodes[1].port, "north"), Peer(nodes[0].port, "south")
    south.ask("play", game="graze")
    plays = [{"game": "graze"}, {"game": "sboard"}, {"game": "graze", "bot_level": "easy"},
             {"game": "graze", "room": "duel", "is_private": True, "opponent": "south"},
             {"game": "graze", "room": "lawn", "opponent": "south"}]
    for ticket, play in enumerate(plays, 1):
        room = north.ask("play", **play, ticket=ticket).entered.room
        for node in nodes:
            again = Peer(node.port, "north", north.key)
            assert again.ask("play", **play, ticket=ticket, resent=True).entered.room == room
    assert len(north.ask("list_rooms", mine=True).rooms.rooms) == len(plays)


def test_a_challenge_that_is_resent_after_the_lobby_died_is_delivered(cluster):
    old_lobby, new_lobby, other = sorted(cluster.start(), key=cluster.number)
    north, south = Peer(old_lobby.port, "north"), Peer(old_lobby.port, "south")
    play = {"game": "graze", "opponent": "south", "ticket": 1}
    room = north.ask("play", **play).entered.room
    gone = f"node {cluster.number(old_lobby)} has gone"
    bury_node(cluster, old_lobby)
    wait_until(lambda: all(gone in node.program.stderr() for node in (new_lobby, other)), gone)
    south = Peer(new_lobby.port, "south", south.key)
    north = Peer(other.port, "north", north.key)
    assert north.ask("play", **play, resent=True).entered.room == room
    south.expect("challenge", room=room)
