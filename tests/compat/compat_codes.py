"""Finds error codes in the C source, where each is a literal at the place that raises it."""
import re

from support.harness import ROOT

FOLDERS = {
    "protocol": ("server/core", "server/rules", "server/edge/players", "server/cluster",
                 "common/games"),
    "http": ("server/edge/http",),
    "client": ("client/lib", "client/term"),
}
# This one stops a program at start-up, so it never reaches a client.
NEVER_SENT = {"bad_game"}
CODE = r'"([a-z]+(?:_[a-z]+)*)"'
PLACES = (
    rf'\w*(?:refuse|fail|dismiss|expel|close|stop|lose_connection)\w*\((?:[^"();]*,)?\s*{CODE},',
    rf'\bcode = (?:\w+ \? )?{CODE}',
    rf'\bcode = [^;]* : {CODE}',
    rf'game_error\){{{CODE},',
    rf'[{{(]\s*[45]\d\d,\s*{CODE},',
)


def source(part: str) -> str:
    return "".join(path.read_text() for folder in FOLDERS[part]
                   for path in (ROOT / folder).rglob("*.c"))


def raised(part: str) -> set[str]:
    text = source(part)
    return {code for place in PLACES for code in re.findall(place, text)} - NEVER_SENT


def is_spelt(part: str, code: str) -> bool:
    return f'"{code}"' in source(part)


def documented() -> set[str]:
    section = (ROOT / "docs" / "protocol.md").read_text().split("\n## Error codes\n")[1]
    cells = re.findall(r"(?m)^\|.*\|(.*)\|$", section)
    return set(re.findall(r"`([a-z_]+)`", " ".join(cells)))


def promised() -> list[str]:
    """Lines of a part and a code."""
    codes = {part: raised(part) for part in FOLDERS}
    codes["protocol"] |= documented()
    header = (ROOT / "client" / "lib" / "meadow.h").read_text()
    events = header.split("enum meadow_event_type {")[1].split("};")[0]
    codes["client"] |= {code for code in re.findall(CODE, events) if is_spelt("client", code)}
    return sorted(f"{part} {code}" for part in codes for code in codes[part])
