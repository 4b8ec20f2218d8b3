"""What the commands need of a host beyond its services: to start it, run it and learn who won."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, cast

from attrs import field, frozen

from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Host

__all__ = ["Engine", "Game", "Seat", "Setup"]


@frozen
class Seat:
    """Who plays a faction: a plan, one of the engine's own bots, or whoever gives it orders."""

    faction: str
    team: int
    ai: str | None = None
    bot: str | None = None
    race: str | None = None
    """None leaves it to the game."""


@frozen
class Setup:
    """All that decides how a match begins."""

    seats: tuple[Seat, ...]
    seed: int = 0
    map: str | None = None
    fog: bool | None = None
    """None leaves it to the game."""
    rules: Mapping[str, Any] | None = None
    """A rules document as plain data, for an engine that has `read_rules`."""
    replay: Path | None = None
    """A folder in which to keep the engine's own replay."""
    map_data: Mapping[str, Any] | None = None
    """The file that `map` names, as plain data, for an engine that has `read_map`."""


class Game(Host, Protocol):
    """A host that we can run by ourselves."""

    def step(self) -> None:
        """Advance by one frame."""

    def winner(self) -> str | None:
        """The first faction of the winning team; None for a draw, or while the match is on."""


def winner_of(host: Host) -> str | None:
    """As the host tells it, or without a `winner` method, the last team that is not defeated."""
    if hasattr(host, "winner"):
        return cast(Game, host).winner()
    left = [faction for faction in host.factions() if not faction.defeated]
    return left[0].id if len({faction.team for faction in left}) == 1 else None


class Closable(Protocol):
    """For a game that holds a process or the like. It is closed however the match ends."""

    def close(self) -> None: ...


class Savable(Protocol):
    """For a game that `play --save` can store."""

    def save(self) -> dict[str, Any]:
        """The whole world as plain JSON data, the map included."""

    def load(self, data: Mapping[str, Any]) -> None:
        """Load a saved world, in a game just started from the same `Setup`."""


class Drawable(Protocol):
    """For a game whose ground is worth drawing in a report."""

    def terrain(self) -> Sequence[str]:
        """Rows of equal length that cover the map from z = 0.

        `.` is open ground, `#` is blocked, `~` is water and `=` is a ford.
        """


@frozen(kw_only=True)
class Engine:
    """A kind of host, as `--host` names it. Building one starts nothing."""

    name: str
    start: Callable[[Setup], Game]
    catalogue: Callable[[Mapping[str, Any] | None], Catalogue]
    """The catalogue under the given rules, for checking plans without a match."""
    plans: str = ""
    """Its folder within `rtsai.plans`."""
    bots: Sequence[str] = ()
    minutes: Callable[[str | None], float] = field(default=lambda _map: 30.0)
    """The match clock at which a game on a given map is called a draw."""
    read_rules: Callable[[Path], dict[str, Any]] | None = None
    """Reads and checks a `--rules` file."""
    read_map: Callable[[Path, Mapping[str, Any] | None], dict[str, Any]] | None = None
    """Reads a `--map` that is a YAML or JSON file, and checks it against the rules."""
    rules: Path | None = None
    """The file that it reads when `--rules` names none."""
    races: Sequence[str] = ()
    """What `--races` may name, besides the races of the catalogue."""
    takes_bot: Callable[[str], bool] = field(default=lambda _name: False)
    """Whether a name that `bots` lacks may stand for a bot of the user's own."""
    sources: Callable[[], Sequence[Path]] = field(default=lambda: ())
    """The user's files that shape a match. When one changes, stored games are played again."""
