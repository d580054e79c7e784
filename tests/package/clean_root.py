"""A minimal Debian system in a directory, made and entered in private namespaces."""
import os
import shlex
import shutil
import subprocess
from pathlib import Path

NEEDS = """The package tests need to be root in a mount namespace of their own. Either let this user
make user namespaces (the uidmap package, and a range in /etc/subuid and /etc/subgid), or run
`sudo tests/run package`. In a container, root needs CAP_SYS_ADMIN. unshare said: """
PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def run(*command: object, cwd: Path | None = None, **environment: str) -> str:
    """Returns all that the command printed, and fails with it if the command does."""
    done = subprocess.run([str(word) for word in command], cwd=cwd, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          env={**os.environ, **environment})
    assert done.returncode == 0, f"{shlex.join(done.args)}\n{done.stdout}"
    return done.stdout


def debian_sources() -> list[str]:
    """Debian's own archives, as this machine's apt reaches them."""
    lines = run("apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main",
                "Origin: Debian", "Identifier: Packages", "Component: main")
    assert lines, "apt knows no Debian archive; these tests need Debian, and `apt-get update`"
    return sorted(set(lines.splitlines()))


class CleanRoot:
    def __init__(self, path: Path) -> None:
        self.path = path
        user = [] if os.geteuid() == 0 else ["--map-auto", "--map-root-user"]
        # Whatever is mounted or started inside ends with the command.
        self.unshare = ["unshare", *user, "--mount", "--pid", "--kill-child", "--mount-proc"]
        tried = subprocess.run([*self.unshare, "true"], capture_output=True, text=True)
        assert tried.returncode == 0, NEEDS + tried.stderr

    def create(self) -> None:
        suite = run("sh", "-c", ". /etc/os-release && echo $VERSION_CODENAME").strip()
        reach = run("apt-config", "dump", "--no-empty", "Acquire::http", "Acquire::https")
        run(*self.unshare, "mmdebstrap", "--mode=root", "--variant=apt", "--skip=cleanup/apt/lists",
            "--dpkgopt=force-unsafe-io", '--aptopt=APT::Sandbox::User "root"',
            *(f"--aptopt={line}" for line in reach.splitlines()),
            suite, self.path, *debian_sources(), PATH=PATH)
        shutil.copy("/etc/hosts", self.path / "etc")

    def command(self, *words: object, user: str = "root") -> list[str]:
        enter = 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && chroot "$0" "$@"'
        proxies = [f"{key}={value}" for key, value in os.environ.items() if key.endswith("_proxy")]
        return [*self.unshare, "env", "-i", f"PATH={PATH}", "HOME=/tmp/" + user, *proxies,
                "DEBIAN_FRONTEND=noninteractive", "sh", "-c", enter, str(self.path),
                "setpriv", "--reuid", user, "--regid", "nogroup" if user == "nobody" else user,
                "--clear-groups", *map(str, words)]

    def run(self, *words: object, user: str = "root") -> str:
        return run(*self.command(*words, user=user))

    def install(self, *packages: Path, again: bool = False) -> None:
        for package in packages:
            shutil.copy(package, self.path / "tmp")
        self.run("apt-get", "-qq", "install", "--no-install-recommends", *["--reinstall"] * again,
                 *(f"/tmp/{package.name}" for package in packages))

    def installed(self) -> set[str]:
        return set(self.run("dpkg-query", "--show", "--showformat", "${Package}\n").split())

    def remove(self) -> None:
        """Some of its files belong to other users, so they must be removed from inside."""
        run(*self.unshare, "rm", "-rf", "--one-file-system", self.path)
