"""An error in a method that Qt calls is reported, and the app goes on."""

import importlib
import inspect
import pkgutil

from bandit_explorer import app, render, widgets
from bandit_explorer.widgets.guard import overrides


def test_every_method_that_qt_calls_is_guarded():
    packages = (app, widgets, render)
    names = [m.name for p in packages for m in pkgutil.walk_packages(p.__path__, f"{p.__name__}.")]
    methods = [
        vars(cls)[method]
        for name in names
        for _, cls in inspect.getmembers(importlib.import_module(name), inspect.isclass)
        if cls.__module__ == name
        for method in overrides(cls)
    ]
    assert len(methods) > 50
    assert [method.__qualname__ for method in methods if not hasattr(method, "__wrapped__")] == []


def test_errors_in_a_size_hint_and_a_paint_are_survived(user, qtbot, monkeypatch):
    with qtbot.captureExceptions() as errors, monkeypatch.context() as broken:
        slider = user.mean(0).slider
        broken.setattr(slider, "fontMetrics", None)
        broken.setattr(user.arms, "_places", "no layout")
        slider.updateGeometry()
        slider.parentWidget().layout().activate()
        user.window.grab()
    assert {type(error) for _, error, _ in errors} == {TypeError, AttributeError}
    errors.clear()  # A traceback keeps Qt's wrappers alive, which PySide would then use again.
    user.press("Right")
    assert "Round 501" in user.read(user.arms)
