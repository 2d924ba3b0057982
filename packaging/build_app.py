"""Freeze the app, and pack it as this system's users expect. scripts/bundle runs this."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import notices
from identity import COMMAND, NAME, VERSION, WINDOW

HERE = Path(__file__).parent
MOST_MB = 120
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
STEM = f"{COMMAND}-{VERSION}-{SYSTEM}-{platform.machine().lower()}"


def main(work: Path, dist: Path) -> None:
    """Build in the folder `work`, and move what is to be shipped into `dist`."""
    makensis = find_makensis() if SYSTEM == "windows" else None
    app = freeze(work)
    dist.mkdir(exist_ok=True)
    made = [archive(app, work)]
    if makensis:
        made.append(installer(app, work, makensis))
    for file in made:
        megabytes = file.stat().st_size / 1e6
        if megabytes > MOST_MB:
            sys.exit(f"{file} has {megabytes:.0f} MB, and the limit is {MOST_MB} MB.")
        shipped = file.replace(dist / file.name)
        print(f"{shipped}: {megabytes:.0f} MB")


def run(*command: str | Path) -> None:
    if status := subprocess.run(command).returncode:
        sys.exit(status)


def find_makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    found = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not found:
        sys.exit("The installer needs NSIS. Run: winget install NSIS.NSIS")
    return found


def freeze(work: Path) -> Path:
    frozen = work / "frozen"
    options = ["--noconfirm", "--clean", "--log-level=WARN"]
    options += [f"--workpath={work}", f"--distpath={frozen}"]
    run(sys.executable, "-E", "-m", "PyInstaller", *options, HERE / "app.spec")
    if SYSTEM == "macos":  # It is signed by now, so its notices stay in Contents/Resources.
        return frozen / f"{NAME}.app"
    (frozen / NAME / "_internal" / notices.FILE).replace(frozen / NAME / notices.FILE)
    return frozen / NAME


def archive(app: Path, work: Path) -> Path:
    if SYSTEM == "macos":  # Python's zip would lose the links, and with them the signature.
        run("ditto", "-c", "-k", "--keepParent", app, work / f"{STEM}.zip")
        return work / f"{STEM}.zip"
    kind = "zip" if SYSTEM == "windows" else "xztar"
    return Path(shutil.make_archive(str(work / STEM), kind, app.parent, app.name))


def installer(app: Path, work: Path, makensis: str) -> Path:
    """Tell installer.nsi what the app is, and name each file that its uninstaller may remove."""
    values = {"NAME": NAME, "VERSION": VERSION, "WINDOW": WINDOW, "COMMAND": COMMAND}
    values |= {"SOURCE": app.relative_to(work), "OUTPUT": f"{STEM}-setup.exe"}
    values["KILOBYTES"] = sum(path.stat().st_size for path in app.rglob("*")) // 1024
    lines = [f'!define {key} "{value}"' for key, value in values.items()]
    lines.append("!macro RemoveOwnFiles")
    for path in sorted(app.rglob("*"), reverse=True):  # A folder comes after what it holds.
        name = str(PureWindowsPath(path.relative_to(app))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"')
    lines.append("!macroend\n")
    (work / "app.nsh").write_text("\n".join(lines), encoding="utf-8-sig")
    run(makensis, "-V2", "-WX", shutil.copy(HERE / "installer.nsi", work))
    return work / values["OUTPUT"]


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
