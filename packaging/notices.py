"""The licence notices of all that goes into the app, gathered from what is installed."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import Path

import crates
from identity import COMMAND, NAME, VERSION
from packaging.requirements import Requirement
from ziafont import Font

FILE = "Licences.txt"
LICENCES = Path(__file__).parent / "licences"  # It holds those that no installed package does.
Notices = Iterator[tuple[str, str]]  # a title and its text

PREFACE = f"""{NAME} {VERSION} includes the work of others, under the licences below.

Qt and Qt for Python (PySide6, Shiboken6) are copyright The Qt Company Ltd. and others, and are
used unchanged under the LGPL, version 3. They are separate libraries in the app's folder, which
you may replace. Their source is at https://code.qt.io, and the notices of the code within Qt are
at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The icons are the Material Design Icons, under the Apache License 2.0. The table of symbols in
latex2mathml is copyright 2011 Günter Milde, under the LaTeX Project Public License 1.3.
"""
# Each of these is named by a package or a font that does not carry its text.
STANDARD = (
    "LGPL-2.1",
    "LGPL-3.0",
    "GPL-3.0",
    "Apache-2.0",
    "OFL-1.1",
    "LPPL-1.3c",
    "MIT",
    "Unlicense",
)


def write(path: Path, libraries: list[Path]) -> None:
    """Write every notice to `path`. `libraries` are the binaries that go into the app."""
    notices = [*_python(), *_packages(), *_icu(libraries), *_fonts()]
    notices += _system(libraries)
    notices += [*_cited(text for _, text in notices), *_standard()]
    parts = [f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n" for title, text in notices]
    path.write_text("\n\n".join([PREFACE, *parts]), encoding="utf-8")


def _read(file: Traversable) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def _python() -> Notices:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    found = [file for folder in folders for file in Path(folder).glob("LICENSE*.txt")]
    if not found:
        sys.exit(f"Python's licence is in neither of {' and '.join(folders)}.")
    yield f"Python {sys.version.split()[0]}", _read(found[0])


def _needed_by(name: str) -> Iterator[str]:
    """The packages that one needs on this system, directly or not, without any extras."""
    for needed in map(Requirement, metadata.requires(name) or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            yield metadata.distribution(needed.name).name
            yield from _needed_by(needed.name)


def _packages() -> Notices:
    """Each dependency, and PyInstaller, whose loader starts the app."""
    for name in sorted({*_needed_by(COMMAND), "pyinstaller"}, key=str.lower):
        package = metadata.distribution(name)
        texts = [
            _read(file.locate())
            for file in package.files
            if file.parts[0].endswith(".dist-info")
            and re.search("(?i)licen[cs]e|copying", str(file))
        ]
        if not texts:
            about = package.metadata
            terms = about.get("License-Expression") or about.get("License") or ""
            if not any(licence in terms for licence in STANDARD):
                sys.exit(f"{name} has no licence file; add its licence to STANDARD in {__file__}.")
            texts = [f"By {about['Author-email']}. Licence: {terms}; see the end of this file."]
        yield f"{name} {package.version}", "\n\n".join(texts)
        yield from crates.notices(package)


def _icu(libraries: list[Path]) -> Notices:
    """ICU, which Qt for Python brings along on Linux without its licence."""
    names = (library.name for library in libraries if "PySide6" in library.parts)
    for version in sorted(set(re.findall(r"libicuuc\.so\.(\d+)", " ".join(names)))):
        licence = LICENCES / f"ICU-{version}.txt"
        if not licence.exists():
            sys.exit(f"Qt brings ICU {version}; save that release's LICENSE file as {licence}.")
        yield f"ICU {version}", _read(licence)


def _fonts() -> Notices:
    for package in ("ziafont", "ziamath"):
        for file in Path(resources.files(package), "fonts").glob("*.ttf"):
            names = Font(file).info.names
            yield f"The font {names.family}", f"{names.copyright}\n\n{names.license}"


def _system(libraries: list[Path]) -> Notices:
    """The libraries from outside Python, with their notices where Debian keeps them."""
    own = (
        Path(sys.prefix),
        Path(sysconfig.get_path("platstdlib", vars={"platbase": sys.base_prefix})),
    )
    others = sorted({file.name for file in libraries if not any(map(file.is_relative_to, own))})
    yield "Libraries of the system on which the app was built", "\n".join(others)
    if shutil.which("dpkg-query"):
        search = ["dpkg-query", "--search", *(f"*/{name}" for name in others)]
        owners = subprocess.run(search, capture_output=True, text=True).stdout
        for package in sorted(set(re.findall(r"^([\w.+-]+):", owners, re.MULTILINE))):
            notice = Path("/usr/share/doc", package, "copyright")
            if notice.exists():
                yield package, _read(notice)


def _cited(texts: Iterable[str]) -> Notices:
    """The licences that Debian's notices give by a path, which a user's computer may lack."""
    paths = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", "\n".join(texts))
    for path in sorted(set(paths)):
        if Path(path).is_file():
            yield f"The licence cited above as {path}", _read(Path(path))


def _standard() -> Notices:
    for licence in STANDARD:
        yield licence, _read(resources.files("spdx") / "data" / f"{licence}.txt")
