"""What a run needs before it starts: the programs, the peers and the seeded databases."""
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from bench_programs import Failure

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CACHE = Path(os.environ.get("MEADOW_BENCH_CACHE", ROOT / "build" / "bench-cache")).resolve()
NODE_MAJOR = 22


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def output(*command: object, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        raise Failure(f"{' '.join(words)} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout.strip()


def build() -> Path:
    if "MEADOW_BIN" in os.environ:
        return Path(os.environ["MEADOW_BIN"]).resolve()
    note("building")
    output("cmake", "--preset", "release")
    output("cmake", "--build", "build", "--target", "bench", "--parallel", os.cpu_count() or 1)
    return ROOT / "build" / "bin"


def build_commit(commit: str) -> Path:
    note(f"building {commit}")
    return Path(output(ROOT / "tests" / "build-release", commit)) / "bin"


def find_node() -> Path:
    cached = CACHE / "node" / "bin" / "node"
    for node in shutil.which("node"), shutil.which(cached):
        if node and int(output(node, "--version")[1:].split(".")[0]) >= NODE_MAJOR:
            return Path(node)
    if not shutil.which("micromamba"):
        raise Failure(f"the peers need Node {NODE_MAJOR}. Install it or micromamba, "
                      "or leave them out with --relay-only")
    note("installing Node")
    output("micromamba", "create", "-y", "-p", CACHE / "node", "-c", "conda-forge",
           f"nodejs={NODE_MAJOR}")
    return cached


def install_peers(node: Path) -> None:
    folder = CACHE / "peers"
    shutil.copytree(HERE / "peers", folder, dirs_exist_ok=True)
    wanted, stamp = (folder / "package.json").read_text(), folder / "installed.json"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    note("installing the peers")
    output("npm", "install", "--no-audit", "--no-fund", "--no-package-lock", cwd=folder,
           env={**os.environ, "PATH": f"{node.parent}{os.pathsep}{os.environ['PATH']}"})
    stamp.write_text(wanted)


@dataclass(frozen=True)
class Seeder:
    """A build's bench-seed. A server may be unable to read what a later build's has stored."""
    program: Path
    name: str
    version: str


def todays_seeder(programs: Path) -> Seeder:
    sources = HERE / "seed.c", ROOT / "server/store/tables/schema.c", ROOT / "proto/stored.proto"
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    return Seeder(programs / "bench-seed", "today", version)


def build_seeder(programs: Path) -> Seeder:
    """That of the commit whose programs build_commit gave."""
    folder = programs.parent
    build = folder / "source" / "build-bench"
    note("building its seeder")
    output("cmake", "-S", folder / "source", "-B", build, "-G", "Ninja", "-DMEADOW_TESTS=ON")
    output("cmake", "--build", build, "--target", "bench-seed", "--parallel", os.cpu_count() or 1)
    return Seeder(build / "bin" / "bench-seed", "baseline", folder.name[:12])


def seeded_database(seeder: Seeder, games: int, rooms: int) -> Path:
    """Made once, and again when the schema or the seeder changes."""
    stem = f"games-{games}-{rooms}-{seeder.name}-"
    path = CACHE / f"{stem}{seeder.version}.db"
    if not path.exists():
        note(f"storing {games:,} games")
        for stale in CACHE.glob(stem + "*"):
            stale.unlink()
        output(seeder.program, path.with_suffix(".partial"), games, rooms)
        path.with_suffix(".partial").rename(path)
    return path


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    filesystem = output("df", "--output=fstype", CACHE).split()[-1]
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    kernel = ".".join(platform.release().split(".")[:2])
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
            f"{memory_gib:.0f} GiB, {filesystem}, {system}, Linux {kernel}")


def describe_source() -> str:
    if not (ROOT / ".git").exists():
        return "unknown"
    return output("git", "describe", "--always", "--dirty")
