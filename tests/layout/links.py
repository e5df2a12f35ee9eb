"""Checks that each link of the Markdown files, and each page that the source names, exists."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """They follow GitHub's rule, but for the number that it adds to a repeated heading."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def targets(file):
    """Each is a path and an anchor, which may be empty."""
    if file.suffix == ".md":
        links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(file))
        return [(file.parent / path if path else file, anchor) for path, anchor in links]
    names = re.findall(r"\b(docs/[\w-]+\.md)#?([\w-]*)", file.read_text(errors="ignore"))
    return [(ROOT / path, anchor) for path, anchor in names]


def faults():
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        if (ROOT / name).is_symlink():
            continue
        for path, anchor in targets(ROOT / name):
            if not path.exists():
                yield f"{name}: there is no {path.name}"
            elif anchor and anchor not in anchors(path):
                yield f"{name}: {path.name} has no heading #{anchor}"


sys.exit("\n".join(faults()) or 0)
