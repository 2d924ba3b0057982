"""The app's names and version."""

from importlib.metadata import version

NAME = WINDOW = "Bandit Explorer"
COMMAND = "bandit-explorer"
VERSION = version(COMMAND)


def windows_version(program: str) -> object:
    """What Windows shows in a program's Properties, and in the Task Manager."""
    from packaging.version import Version
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*Version(VERSION).release, 0, 0, 0)[:4]
    texts = {
        "FileDescription": NAME,
        "FileVersion": VERSION,
        "OriginalFilename": f"{program}.exe",
        "ProductName": NAME,
        "ProductVersion": VERSION,
    }
    english, unicode = 0x0409, 0x04B0
    strings = [info.StringStruct(key, text) for key, text in texts.items()]
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            info.StringFileInfo([info.StringTable(f"{english:04X}{unicode:04X}", strings)]),
            info.VarFileInfo([info.VarStruct("Translation", [english, unicode])]),
        ],
    )
