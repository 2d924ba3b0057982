"""The notices of the Rust crates that are linked into a package, from its bill of materials.

A wheel lists its crates, but does not carry their licences. Most may be used under terms whose
standard text is enough. Each of the others has a file in licences/crates, which is a copy of the
licence file in its source.
"""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "licences" / "crates"
STANDARD_TERMS = ("Apache-2.0", "Unlicense")


def notices(package: Distribution) -> Iterator[tuple[str, str]]:
    """A title and a text for each crate in a package. A missing licence stops the build."""
    for file in package.files:
        if file.match("*.dist-info/sboms/*.cyclonedx.json"):
            for part in json.loads(file.read_text()).get("components", ()):
                is_crate = part.get("purl", "").startswith("pkg:cargo/")
                if is_crate and part.get("scope") != "excluded":
                    title = f"The Rust crate {part['name']} {part['version']}, in {package.name}"
                    yield title, _notice(part)


def _notice(crate: dict[str, Any]) -> str:
    terms = crate["licenses"][0]["expression"]
    lines = [f"By {crate.get('author', 'its contributors')}. Licence: {terms}."]
    for reference in crate.get("externalReferences", ()):
        if reference["type"] == "vcs":
            lines.append(f"Source: {reference['url']}")
    choices = re.split(r"[\s()]+", terms)
    standard = [each for each in STANDARD_TERMS if each in choices]
    if standard:
        lines.append(f"It is used under {standard[0]}; see the end of this file.")
    if not standard or "AND" in choices:
        own = FOLDER / f"{crate['name']}.txt"
        if not own.exists():
            sys.exit(f"The crate {crate['name']} is under {terms}; save its licence as {own}.")
        lines += ["", own.read_text(encoding="utf-8")]
    return "\n".join(lines)
