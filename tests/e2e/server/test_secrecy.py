"""Until a hidden game ends, no one is sent anything but their own secrets, by any path."""
from support.secrecy import ENTITLED, RULES, secrets_told


def test_each_seat_is_sent_its_own_secrets_and_no_one_any_other(world):
    assert secrets_told(world) == ENTITLED


def test_that_check_notices_a_leak(world):
    leaky = RULES.replace('"@" .. seat .. " bids"', 'seat == 2 and move or "a bid"')
    assert secrets_told(world, leaky) == {
        who: seats | ({2} if who != "log" else set()) for who, seats in ENTITLED.items()}
