"""Behaviour-tree AI for games: an RTS opponent that a designer writes in YAML."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rtsai.public import *  # noqa: F403
else:
    # pytest imports this package in every project on the machine, to reach our plugin. So nothing
    # is loaded until a name is asked for.

    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):
            import rtsai.public

            if hasattr(rtsai.public, name):
                return getattr(rtsai.public, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *globals()]
