"""Runs first in the app. On Linux, it takes the app's libraries out of the environment.

Else a program that the app starts, such as the editor for a user's class, would load them in place
of the system's. The app's own workers are told to find them afresh.
"""

import os
import sys

if sys.platform == "linux":
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if before := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = before
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
