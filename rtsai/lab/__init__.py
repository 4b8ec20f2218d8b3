"""The designer's lab: matches, reports, tournaments and tuning."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rtsai.lab.report.recorder import Recorder

__all__ = ["Recorder"]


def __getattr__(name: str) -> object:
    if name == "Recorder":
        from rtsai.lab.report.recorder import Recorder

        return Recorder
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
