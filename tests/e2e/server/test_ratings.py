"""Ratings as they are read back from what was stored long ago."""
from support.operating import query
from support.peer import Peer
from support.table import X_WINS, Table


def standings_after(server, change):
    """Changes a stopped server's standings. North's, from the profile and the leaderboard."""
    server.stop()
    query(server.data, f"UPDATE standings SET {change}")
    server.start()
    guest = Peer(server.port, "")
    found = (guest.ask("get_profile", name="north").profile.standings[0],
             guest.ask("get_leaderboard", game="graze").leaderboard.standings[0])
    return [(standing.rating, standing.deviation) for standing in found]


def test_a_deviation_grows_while_its_player_is_idle(server):
    Table(server, rated=True).play(*X_WINS)
    assert standings_after(server, "played_s = played_s - 100 * 86400") == [(1662, 308)] * 2


def test_a_rating_that_ran_away_is_shown_sanely_and_can_be_played_on(server):
    first = Table(server, rated=True)
    first.play(*X_WINS)
    assert standings_after(server, "deviation = 1e200, volatility = 1e999") == [(1662, 350)] * 2
    players = [Peer(server.port, old.name, old.key) for old in (first.north, first.south)]
    second = Table(server, "again", players=players, rated=True)
    second.play(*X_WINS)
    record = second.north.ask("get_game", game_id=second.game_id).game
    assert [player.rating_change for player in record.players] == [80, -80]
    assert max(query(server.data, "SELECT volatility FROM standings"))[0] <= 0.1
