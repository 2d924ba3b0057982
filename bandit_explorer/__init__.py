"""Bandit Explorer: simulate bandit policies, check them against their bounds, and draw them.

The names in `__all__` are the public API; the modules behind them are not. They are imported when
the first is used, so that a command can see to Ctrl-C first and a worker loads only what it needs.
Qt is loaded only by those that draw.
"""

TYPE_CHECKING = False  # type checkers take it as true, and `typing` is slow to import

if TYPE_CHECKING:
    from bandit_explorer.api.public import *  # noqa: F403
    from bandit_explorer.api.public import __all__ as __all__
else:

    def __getattr__(name):
        if name not in _loaded():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return list(_loaded())

    def _loaded():
        from bandit_explorer.api import public

        globals().update({name: getattr(public, name) for name in ("__all__", *public.__all__)})
        return globals()


del TYPE_CHECKING
