"""meadow-game replay, on a game of Liar's Dice in which the one who resigned would have won."""
import hashlib
import re

import pytest

from support.harness import ROOT

RULES = ROOT / "docs/examples/games/liars.lua"
RECORD = re.sub(r"(?<=rules_hash: )\w+", hashlib.sha256(RULES.read_bytes()).hexdigest(),
                (ROOT / "tests/data/liars-record.txt").read_text())
SEED = bytes(range(32))
UNFINISHED = {"moves: 4": "moves: 3", "4. east liar [4:58.900]": "", "bot, score 0": "bot, score 1"}
TWO_WENT = {**UNFINISHED, "rank 3": "rank 2", "rank 2\n": "rank 2, forfeit timeout\n"}
TWO_PLAYERS = {"moves: 4": "moves: 1", RECORD[RECORD.index("2. south"):]: "", "3 6": "2 6",
               "player: east, score 1, rank 3, forfeit resigned": "", "score 0": "score 1"}


@pytest.fixture
def replay(run, tmp_path):
    def replay_edited(edits, *options, rules=RULES):
        text = RECORD
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "game.txt").write_text(text)
        return run("replay", rules, "game.txt", *options)
    return replay_edited


def first_rolls(seed, move, count):
    """By the method in the guide."""
    block = hashlib.blake2b(move.to_bytes(4, "little") + bytes(4), key=seed).digest()
    return [1 + int.from_bytes(block[8 * i:8 * i + 8], "little") % 6 for i in range(count)]


def test_a_true_record_agrees_and_shows_the_rolls_of_its_seed(replay):
    shown = replay({}, "--show")
    assert (shown.returncode, shown.stderr) == (0, "")
    assert "4 moves and the result all agree" in shown.stdout
    assert hashlib.sha256(SEED).hexdigest() in shown.stdout
    rolls = [int(face) for face in re.findall(r"had (\d)", shown.stdout)]
    assert rolls == first_rolls(SEED, 0, 3) + first_rolls(SEED, 2, 2)


@pytest.mark.parametrize("edits", [
    {"bid 3 6": "BID36"},
    {**TWO_WENT, "last_standing": "timeout"},
    {**UNFINISHED, "last_standing": "resigned", "rank 2": "rank 1", "winner: south":
     "winner: (none)", "north,": "north, bot,"},
    {**TWO_PLAYERS, "last_standing": "resigned"},
    {**TWO_PLAYERS, "last_standing": "aborted", ", rank 1": "", ", rank 2": "",
     "winner: south": "winner: (none)"},
])
def test_a_retyped_move_and_each_early_end_agree(replay, edits):
    replayed = replay(edits)
    assert (replayed.returncode, replayed.stderr) == (0, "")


@pytest.mark.parametrize("edits, line, cause", [
    ({"game: liars": "game: chess"}, 2, "a game of chess"),
    ({"dice 1": "dice 9"}, 4, "from 1 to 5"),
    ({"1e1f": "1e1e"}, 13, "not the one that seed_hash promised"),
    ({", forfeit resigned": ""}, 14, "player 1 has rank 3"),
    ({"east, score 1": "east, score 5"}, 16, "a score of 5, but the moves give 1"),
    ({"last_standing": "resigned"}, 18, "another reason"),
    (UNFINISHED, 18, "not over after its 3 moves"),
    ({**UNFINISHED, "last_standing": "resigned"}, 18, "2 players are left"),
    ({**UNFINISHED, "last_standing": "timeout"}, 18, "No player has the forfeit"),
    ({**TWO_PLAYERS, "last_standing": "timeout"}, 17, "winner does not fit"),
    ({"bid 3 6": "bid 4 6"}, 21, "not one of that player's moves"),
    ({"2. south": "2. east"}, 22, "out of turn"),
    ({"moves: 4": "moves: 5", "58.900]": "58.900]\n5. east liar [4:00]"}, 25, "game is over"),
])
def test_a_changed_record_is_refused_at_its_line(replay, edits, line, cause):
    replayed = replay(edits)
    assert (replayed.returncode, replayed.stdout) == (1, "")
    assert f"game.txt, line {line}: " in replayed.stderr and cause in replayed.stderr


def test_the_result_must_follow_from_the_dice(replay):
    """South bid that there is a one, and without the forfeit East wins only if there is none."""
    east_won = {"rank 3, forfeit resigned": "rank 1", "score 0, rank 2": "score 0, rank 3",
                "score 0, rank 1": "score 0, rank 2", "winner: south": "winner: east"}
    assert replay(east_won).returncode == 0
    seed = next(seed for seed in (bytes([n] * 32) for n in range(256))
                if 1 in first_rolls(seed, 2, 2))
    replayed = replay({**east_won, SEED.hex(): seed.hex(),
                       hashlib.sha256(SEED).hexdigest(): hashlib.sha256(seed).hexdigest()})
    assert replayed.returncode == 1 and "line 15: The rank is wrong" in replayed.stderr


def test_the_rules_may_be_saved_another_way_but_not_changed(replay, run, tmp_path):
    copy = tmp_path / "copy.lua"
    copy.write_text(RULES.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert replay({}, rules=copy).returncode == 0
    copy.write_text(RULES.read_text() + "-- changed\n")
    assert "line 11: The game was played by another version" in replay({}, rules=copy).stderr
    assert "built-in" in run("replay", RULES, ROOT / "tests/data/graze-record.txt").stderr
