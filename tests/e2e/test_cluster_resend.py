"""A Play that is sent again through another node finds the room that the first one got."""
from peer import Peer


def test_a_resent_play_finds_its_room_from_any_node(cluster):
    nodes = cluster.start()
    north, south = Peer(nodes[1].port, "north"), Peer(nodes[0].port, "south")
    south.ask("play", game="graze")
    plays = [{"game": "graze"}, {"game": "sboard"}, {"game": "graze", "bot_level": "easy"},
             {"game": "graze", "room": "duel", "is_private": True, "opponent": "south"}]
    for ticket, play in enumerate(plays, 1):
        room = north.ask("play", **play, ticket=ticket).entered.room
        for node in nodes:
            again = Peer(node.port, "north", north.key)
            assert again.ask("play", **play, ticket=ticket, resent=True).entered.room == room
    assert len(north.ask("list_rooms", mine=True).rooms.rooms) == len(plays)
