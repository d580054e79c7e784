"""A Lua game outlives the node that holds it."""
import hashlib
import shutil

from support.clustering import bury_node, resume
from support.harness import ROOT
from support.peer import Peer


def bid(peer):
    state = peer.look("lawn")
    assert not peer.move(state, state.legal[0]).HasField("error")


def test_a_hidden_game_goes_on_at_a_node_that_lacks_its_file(cluster, tmp_path):
    rules = tmp_path / "rules"
    rules.mkdir()
    shutil.copy(ROOT / "docs/examples/games/prizes.lua", rules)
    cluster.start(count=1, settings={"server.rules": rules})
    holder, *others = nodes = cluster.start(count=2)
    peers = [Peer(node.port, name) for node, name in zip(nodes, ("north", "east", "south"))]
    peers[0].ask("play", game="prizes", room="lawn", players=3, rated=True,
                 options=[{"name": "cards", "value": "3"}], clock={"base_ms": 600000})
    for peer in peers[1:]:
        peer.ask("join", room="lawn")
    for peer in peers + peers[1:2]:
        bid(peer)
    before = [peer.look("lawn") for peer in peers]
    assert [list(state.history.moves)[3] for state in before] == ["?", "bid 2", "?"]

    bury_node(cluster, holder)
    peers = [resume(node, peer, "lawn") for node, peer in zip(others * 2, peers)]
    for peer, old in zip(peers, before):
        new = peer.look("lawn")
        assert new.epoch > old.epoch
        for field in ("view", "legal", "log", "acting", "script"):
            assert getattr(new, field) == getattr(old, field)
        assert new.history.moves == old.history.moves
    for peer in peers[::2] + peers:
        bid(peer)
    end = peers[0].look("lawn")
    assert hashlib.sha256(end.result.seed).digest() == before[0].script.seed_hash
    replay = peers[1].ask("get_replay", game_id=end.game_id, player=2).replay
    assert replay.frames[4].view == before[1].view
    assert peers[2].ask("get_profile", name="north").profile.standings[0].game == "prizes"
