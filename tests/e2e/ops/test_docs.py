"""The manual's links, and the files and settings that it names, are real."""
import re
import subprocess

import pytest

from support.harness import BIN, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    links += re.findall(r'<img src="(.*?)"', prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


@each_page
def test_every_file_that_it_names_exists(page):
    paths = re.findall(r"(?:^|`)((?:client|common|deploy|docs|proto|server|tests)/[\w./-]*\w)",
                       prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_setting_that_it_names_exists():
    usage = subprocess.run([BIN / "meadowd", "--help"], capture_output=True, text=True).stdout
    real = set(re.findall(r"^ +(\w+\.\w+) ?=", usage, re.M))
    sections = "|".join({key.split(".")[0] for key in real})
    named = {key for page in PAGES for key in re.findall(rf"`((?:{sections})\.\w+)", prose(page))}
    assert named and named - real <= {"server.key"}


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"^\| \[.*?\]\((docs/[^#)]*)\)", PAGES[0].read_text(), re.M))
    assert listed == {f"docs/{page.name}" for page in PAGES[1:]}
