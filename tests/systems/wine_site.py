"""The `sitecustomize` of wine.sh. Under Wine 8, Qt aborts when it asks for the desktop's colours.

Qt is told not to only once its widgets are imported, since some tests check that Qt is not loaded.
"""

import sys


def _before_import(event: str, arguments: tuple) -> None:
    if event == "import" and arguments[0] == "PySide6.QtWidgets":
        from PySide6.QtGui import QGuiApplication

        QGuiApplication.setDesktopSettingsAware(False)


sys.addaudithook(_before_import)
