"""The errors that we raise on purpose. Each message is fit to show to a user as it is."""

from collections.abc import Iterable
from difflib import get_close_matches


class RtsaiError(Exception):
    """Bad input or a failed run, as opposed to a fault of ours."""


class SaveError(RtsaiError):
    """A save that cannot be loaded."""


class HostError(RtsaiError):
    """A host that is missing, has died or breaks a promise of the services."""


def require_methods(host: object, service: object, needed_by: str) -> None:
    """Raise a `HostError` that names the methods of a Protocol which a host lacks."""
    names = [name for name in dir(service) if not name.startswith("_")]
    if missing := [f"{name}()" for name in names if not callable(getattr(host, name, None))]:
        raise HostError(f"the host lacks {', '.join(missing)}, which {needed_by} needs")


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest known one or else the list of them."""
    choices = {choice.casefold(): choice for choice in known}
    if nearest := get_close_matches(str(name).casefold(), choices, n=1):
        return f"unknown {what} {name!r}; did you mean {choices[nearest[0]]!r}?"
    if not choices:
        return f"unknown {what} {name!r}; there is none to choose from"
    return f"unknown {what} {name!r}; choose from {', '.join(choices.values())}"
