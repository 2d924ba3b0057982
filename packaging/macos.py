"""What the app tells macOS about itself."""

from identity import WINDOW

from bandit_explorer.io.tables.limits import SUFFIXES as TABLE_SUFFIXES

# Finder hands an app only the kinds of file that it declares: its role for each, and the suffixes.
_DOCUMENTS = {
    "Scenario or lesson": ("Editor", (".toml",)),
    "Figure with its scenario": ("Viewer", (".png", ".svg")),
    "Table of rewards": ("Viewer", TABLE_SUFFIXES),
    "Policy in Python": ("Viewer", (".py",)),
}

INFO_PLIST = {
    # Left alone, these two follow the command, and the app would have no place in the Dock.
    "CFBundleExecutable": WINDOW,
    "LSBackgroundOnly": False,
    "NSHighResolutionCapable": True,
    "NSPrincipalClass": "NSApplication",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeRole": role,
            "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in suffixes],
            # The app is offered under Open With, and takes no kind of file from its usual app.
            "LSHandlerRank": "Alternate",
        }
        for name, (role, suffixes) in _DOCUMENTS.items()
    ],
}
