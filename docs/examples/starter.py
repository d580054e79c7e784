#!/usr/bin/env python3
"""A bot for any game. Try it with: meadow-arena graze easy starter.py"""
import json
import random
import sys
from typing import Any


def choose(state: dict[str, Any], legal: list[str]) -> str:
    """Make this cleverer. The state has "board", "view", "players", "you" and "scores"."""
    return random.choice(legal)


random.seed(1)  # So that a league can be repeated.
state: dict[str, Any] = {}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "state":
        state = message
    elif message["type"] == "your_turn":
        # Only moves go to stdout. Print anything else with file=sys.stderr.
        print(choose(state, message["legal"]), flush=True)
