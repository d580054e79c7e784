"""A tournament while nodes die."""
import json
import os

from support.clustering import bury_node
from support.operating import run
from support.organising import CUP, assert_recount, come_back, organise, play_through


def test_each_pairing_is_played_once_when_its_node_or_a_players_dies(cluster):
    nodes = cluster.start(count=3)
    # The oldest has the tournament and its games. The youngest only has players.
    victims = iter((max, min, min, max, min))

    def strike():
        if not (choose := next(victims, None)):
            return None
        victim = choose(nodes, key=cluster.number)
        owners = cluster.postgres.ask("SELECT owner FROM tournaments")
        assert (owners == [str(cluster.number(victim))]) == (choose is min)
        bury_node(cluster, victim)
        victim.start()
        cluster.await_ready()
        return nodes

    organiser, entrants = organise(nodes[1], "swiss", 7, rounds=4)
    entrants = [come_back(nodes[i % 3], old) for i, old in enumerate(entrants)]
    organiser.ask("start_tournament", **CUP)
    played = assert_recount(nodes[0], play_through(organiser, entrants, strike))
    assert next(victims, None) is None
    assert len({frozenset((each.first, each.second)) for each in played}) == len(played) == 16
    checked = run("meadowctl", "--json", "check",
                  env={**os.environ, "MEADOWD_CLUSTER_POSTGRES": cluster.postgres.uri()})
    assert json.loads(checked.stdout)["damaged"] == 0
