"""Builds programs against Meadow, as a developer would."""
import os
import re
import subprocess

from support.harness import BIN


def output(*command: object, **environment: str) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE,
                          text=True, env={**os.environ, **environment}).stdout


def sanitizer_flags():
    found = re.search(r"MEADOW_SANITIZE:STRING=(.+)", (BIN.parent / "CMakeCache.txt").read_text())
    return [f"-fsanitize={found[1]}"] if found else []


def install_library(prefix):
    for component in ("library", "development"):
        output("cmake", "--install", BIN.parent, "--prefix", prefix, "--component", component)
    return prefix
