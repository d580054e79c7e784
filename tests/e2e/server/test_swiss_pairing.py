"""The server's Swiss pairing, judged by networkx."""
import itertools
import json
from collections import Counter

import networkx

from support.building import output
from support.harness import BIN

BYE, MOST_SEAT_LEAD = -1, 2


def can_all_pair(field, allows):
    graph = networkx.Graph(pair for pair in itertools.combinations(field, 2) if allows(*pair))
    return 2 * len(networkx.max_weight_matching(graph, maxcardinality=True)) == len(field)


def judge(rounds, seen):
    met, leads = set(), Counter()

    def is_new(one, other):
        return frozenset((one, other)) not in met

    def keeps_balance(one, other):
        return not (min(leads[one], leads[other]) >= MOST_SEAT_LEAD or
                    max(leads[one], leads[other]) <= -MOST_SEAT_LEAD)

    for present, pairs in rounds:
        field = present + [BYE] * (len(present) % 2)
        assert sorted(itertools.chain(*pairs)) == sorted(field)
        games = [pair for pair in pairs if pair[1] != BYE]
        if not all(is_new(*pair) for pair in pairs):
            assert not can_all_pair(field, is_new)
            seen["rounds with a forced repeat"] += 1
        if any(leads[first] >= MOST_SEAT_LEAD or leads[second] <= -MOST_SEAT_LEAD
               for first, second in games):
            assert not can_all_pair(field, lambda *pair: is_new(*pair) and keeps_balance(*pair))
            seen["rounds with a forced imbalance"] += 1
        met.update(map(frozenset, pairs))
        for first, second in games:
            leads[first] += 1
            leads[second] -= 1
        seen["rounds"] += 1
    seen.update(f"ended with a seat lead of {abs(lead)}" for lead in leads.values())


def test_nothing_repeats_and_seats_stay_balanced_wherever_a_matching_allows():
    tournaments, seen = output(BIN / "swiss-trials").splitlines(), Counter()
    for tournament in tournaments:
        judge(json.loads(tournament), seen)
    print(sorted(seen.items()))
    assert len(tournaments) == 1000 and seen["rounds with a forced repeat"] > 100
