"""What people wrote for a release still works: rules files, arena programs and JavaScript."""
from contextlib import closing

import compat_programs as programs
from compat_browser import NAME, come_back
from compat_lua import GAME
from compat_release import broken
from support.browser import Chromium
from support.operating import run
from support.scripting import objects, results
from support.web import Site


def test_a_rules_file_passes_its_check_and_replays_its_records(world, later_release):
    rules = later_release.rules(world) / f"{GAME}.lua"
    [record] = later_release.folder.glob(f"games/{GAME}-*.txt")
    for words in (("check", rules, "--games", 5), ("replay", rules, record)):
        done = run("meadow-game", *words)
        assert done.returncode == 0, done.stderr


def test_a_program_still_plays_in_the_arena_and_reads_the_same_lines(world, later_release):
    assert broken(later_release.lines("arena.txt"), programs.arena(world, later_release)) == []


def test_the_javascript_library_keeps_its_names_and_runs_a_bot(world, server, later_release):
    programs.install_javascript(world)
    assert broken(later_release.lines("javascript.txt"), programs.javascript(world)) == []
    host = world.client(server, "north", "play", "graze", "--room", "lawn", "--games", 1,
                        "--level", "easy", program="meadow-bot")
    host.next_line()
    bot = world.spawn(["node", programs.example(world, later_release, "bot.mjs"), server.address,
                       "graze", "lawn"], cwd=world.folder)
    assert bot.wait() == 0 and "won:" in bot.lines[0] and len(results(host)) == 1


def test_a_browsers_key_still_signs_in_at_the_page_and_the_terminal(world, later_release):
    site = Site(world, "--web-play", data=later_release.unpack("sqlite", world.folder / "data"))
    [saved] = later_release.folder.glob("browser/*.key")
    (world.home / "keys").mkdir(parents=True, mode=0o700)
    (world.home / "keys" / saved.name).touch(0o600)
    (world.home / "keys" / saved.name).write_bytes(saved.read_bytes())
    [key] = objects(world.run(site.server, NAME, "--json", "keys").stdout, "key")

    with closing(Chromium(world.folder / "profile")) as browser:
        come_back(browser, later_release, site)
        browser.expect("#keys", key["fingerprint"][:8])
        assert browser.count("#prefer-confirm:checked")

        browser.run("localStorage.clear()")
        browser.reload()
        browser.expect("#key-file")
        browser.driver.find_element("id", "key-file").send_keys(str(saved))
        browser.expect("#account", NAME)

        come_back(browser, later_release, Site(world, "--web-play"))
        browser.expect("#alerts", "has changed")
