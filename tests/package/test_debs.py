"""The Debian packages of the optimised build, installed into a clean root."""
import re
import shlex
import shutil

import pytest

from clean_root import CleanRoot, run
from support.gateway import Visitors
from support.harness import OPTIMISED_BIN, ROOT
from support.scripting import do

pytestmark = [pytest.mark.package, pytest.mark.xdist_group("debs")]

SERVER_LIBRARIES = r"libuv|libsqlite|libhttp.parser|libinih|liblua|libpq|libnats"
UNITS = ["meadowd.service", "meadowd.socket", "meadowd-http.socket"]
SSH_UNITS = ["meadow-ssh.service", "meadow-ssh.socket"]


@pytest.fixture(scope="module")
def debs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("debs")
    run("cpack", "--config", OPTIMISED_BIN.parent / "CPackConfig.cmake", "-B", folder)
    return {path.name.split("_")[0]: path for path in folder.glob("*.deb")}


@pytest.fixture(scope="module")
def root(tmp_path_factory, debs):
    made = CleanRoot(tmp_path_factory.mktemp("debian") / "root")
    try:
        made.create()
        made.install(debs["meadow-client"])
        made.with_client_alone = made.installed(), made.run("meadow", "rules", "graze")
        made.install(debs["meadow-server"], debs["libmeadow0"], debs["libmeadow-dev"])
        yield made
    finally:
        made.remove()


class Service:
    """The unit's own command, as the unit's user, on a free port."""

    def __init__(self, world, root, *flags, name="meadowd"):
        unit = (root.path / f"usr/lib/systemd/system/{name}.service").read_text()
        command, user = (re.search(f"^{key}=(.+)", unit, re.M)[1] for key in ("ExecStart", "User"))
        self.program = world.spawn(
            root.command(*shlex.split(command), "--listen", "127.0.0.1:0", *flags, user=user))
        self.address = self.program.next_line().removeprefix("listening on ")
        self.world, self.root = world, root

    def client(self, program, *words):
        return self.world.spawn(
            self.root.command(program, "--server", self.address, *words, user="nobody"))

    def stop(self):
        self.root.run("meadowctl", "--data", "/var/lib/meadow", "drain")
        assert self.program.wait() == 0


@pytest.fixture
def service(world, root):
    started = Service(world, root)
    yield started
    started.stop()


def test_lintian_finds_no_errors(debs):
    assert set(debs) == {"meadow-server", "meadow-client", "meadow-ssh",
                         "libmeadow0", "libmeadow-dev"}
    run("lintian", "--fail-on", "error", *debs.values())


@pytest.mark.parametrize("package, names", [("meadow-server", UNITS), ("meadow-ssh", SSH_UNITS)])
def test_systemd_accepts_the_units_and_finds_the_service_confined(debs, tmp_path, package, names):
    run("dpkg-deb", "--extract", debs[package], tmp_path)
    units = tmp_path / "usr/lib/systemd/system"
    (units / "sysinit.target").write_text("[Unit]\nDescription=What every service requires\n")
    (tmp_path / "bin").mkdir()
    shutil.copy("/bin/sh", tmp_path / "bin")
    paths = [units / name for name in names]
    assert run("systemd-analyze", "verify", "--man=no", "--root", tmp_path, *paths) == ""
    run("systemd-analyze", "security", "--offline=yes", "--threshold=15", paths[0])


def test_the_client_runs_without_the_servers_libraries(root):
    packages, rules = root.with_client_alone
    assert "X moves first" in rules
    assert not [name for name in packages if re.match(SERVER_LIBRARIES, name)]
    assert len([name for name in root.installed() if re.match(SERVER_LIBRARIES, name)]) >= 4


def test_the_server_needs_no_node(root):
    assert not {"nodejs", "npm"} & root.installed()


def test_the_service_is_enabled_and_its_files_are_private(root):
    assert {path.name for path in root.path.glob("etc/systemd/system/*.wants/meadow*")} == {*UNITS}
    assert root.run("stat", "-c", "%U:%G %a", "/var/lib/meadow", "/etc/meadow").splitlines() == [
        "meadow:meadow 700", "root:meadow 750"]


def test_the_server_takes_the_containers_variables(root):
    variables = re.findall(r"MEADOWD_\w+=\S+", (ROOT / "deploy/Dockerfile").read_text())
    changed = root.run("env", *variables, "meadowd", "--check-config", user="meadow")
    assert set(re.findall(r" = (.+)", changed)) == {
        "/var/lib/meadow", "0.0.0.0:7337", "0.0.0.0:7338"}


def test_a_bot_built_against_the_packaged_library_plays(root, service):
    flags = run("pkg-config", "--define-variable", f"pcfiledir={root.path}/usr/lib/pkgconfig",
                "--cflags", "--libs", "meadow", PKG_CONFIG_PATH=f"{root.path}/usr/lib/pkgconfig")
    run("cc", root.path / "usr/share/meadow/examples/bot.c", *flags.split(),
        "-o", root.path / "tmp/bot")
    root.run("chmod", "755", "/tmp/bot")
    host = service.client("meadow-bot", "play", "graze", "--room", "lawn", "--games", "1")
    ending = root.run("/tmp/bot", host.next_line().split()[-1], "south", user="nobody")
    assert ending.startswith("Game over: ") and host.wait() == 0


def test_the_packaged_gateway_lets_openssh_play_and_keeps_its_keys_when_purged(world, root, debs):
    root.install(debs["meadow-ssh"])
    server = Service(world, root, "--set", "server.proxy_from=127.0.0.22")
    gateway = Service(world, root, "--server", server.address, name="meadow-ssh")
    east = Visitors(world, gateway.address).spawn("east", "--json", "play", "graze",
                                                  "--bot", "easy")
    east.send(east.expect("your_turn")["legal"][0])
    east.expect("state", ply=2)
    do(east, "resign")
    assert east.finish() == 0
    gateway.program.kill()
    server.stop()
    root.run("dpkg", "--purge", "meadow-ssh")
    assert not [*root.path.glob("etc/systemd/system/*/meadow-ssh*")]
    assert root.run("stat", "-c", "%U %a", "/var/lib/meadow-ssh/visitors.key") == "meadow-ssh 600\n"


def purge_server(root):
    root.run("dpkg", "--purge", "meadow-server")
    assert not [*root.path.glob("etc/meadow"), *root.path.glob("etc/systemd/system/*/meadow*")]


def with_settings_as_in_0_1_0(deb, folder):
    """The package, with the settings as a conffile, and with other text in it."""
    tree, older = folder / "older", folder / "older.deb"
    run("dpkg-deb", "--raw-extract", deb, tree)
    (tree / "etc/meadow/meadowd.ini").write_text("# An older example.\n")
    (tree / "DEBIAN/conffiles").write_text("/etc/meadow/meadowd.ini\n")
    run("dpkg-deb", "-Znone", "--root-owner-group", "--build", tree, older)
    return older


def test_a_game_and_the_settings_outlast_an_upgrade_and_the_data_a_purge(world, root, debs):
    purge_server(root)
    root.install(with_settings_as_in_0_1_0(debs["meadow-server"], world.folder))
    before = Service(world, root)
    north = before.client("meadow", "--json", "--name", "north", "play", "graze", "--room", "green",
                          "--bot", "easy")
    north.send(north.expect("your_turn")["legal"][0])
    board = north.expect("state", ply=2)["board"]
    assert north.finish() == 0
    before.stop()

    root.run("sh", "-c", "echo '# Edited.' >>/etc/meadow/meadowd.ini")
    root.install(debs["meadow-server"], again=True)
    assert root.run("cat", "/etc/meadow/meadowd.ini") == "# An older example.\n# Edited.\n"
    purge_server(root)
    root.install(debs["meadow-server"])

    after = Service(world, root)
    north = after.client("meadow", "--json", "--name", "north", "join", "green")
    state = north.expect("state", board=board)
    while not state["result"]:
        north.send(north.expect("your_turn")["legal"][0])
        state = north.expect("state", turn=lambda turn: turn in ("north", None))
    assert north.finish() == 0
    after.stop()
