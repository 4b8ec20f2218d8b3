"""Finding the text to edit for a player. A plan that comes with rtsai is copied."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.files import shipped
from rtsai.core.located import SourceLocation
from rtsai.lab.documents.nodes import nodes_of
from rtsai.lab.documents.splicing import YamlText
from rtsai.lab.editing.outline import outline_of
from rtsai.lab.editing.plan_text import PlanText
from rtsai.lab.match.players import Players
from rtsai.lab.match.playing import Player
from rtsai.skirmish.plan.extending import JOINT
from rtsai.skirmish.plan.fields import Plan


@frozen
class Opened:
    text: PlanText
    source: str
    """The name to play it by."""
    is_copy: bool
    """Whether its file is yet to be made."""


def open_plan(
    loaded: Players,
    player: Player,
    race: str | None = None,
    content_of: Callable[[Path], bytes | None] = Path.read_bytes,
) -> Opened:
    """Of the plans and layers that the player's name joins, the first that is the user's own."""
    plan = player.by_race.get(race or "", player.plan)
    if plan is None:
        raise RtsaiError(f"{player.source} has no plan")
    parts = loaded.parts_of(player.source)
    places = [_place_of(loaded, part) for part in parts]
    if not _is_shipped(own := plan.origin.at("id").place) and own.line:
        places[0] = own  # A race may have a version of its own.
    index = next((n for n, place in enumerate(places) if not _is_shipped(place)), 0)
    place, file = places[index], Path(places[index].file)
    if file in loaded.sources.mods:
        raise RtsaiError(f"{plan.id} is written in the mod {file}; edit it there")
    is_copy = _is_shipped(place)
    text = YamlText.of((file.read_bytes() if is_copy else content_of(file)) or b"", file.name)
    if not (at := text.path_at(place)):
        raise RtsaiError(f"{file} has changed since it was read")
    if is_copy:
        file = _free_name(file)
        parts[index] = str(file)
    base, kinds = (
        _base(loaded, parts[: index + 1], file, text, at[:-1], race),
        nodes_of(loaded.sources.host),
    )
    opened = PlanText(file, text, at[:-1], plan, base or plan, outline_of(plan, kinds), kinds)
    return Opened(opened, JOINT.join(parts), is_copy)


def _place_of(loaded: Players, part: str) -> SourceLocation:
    known = [each for each in [*loaded.library, *loaded.shipped] if each.id == part]
    return (known or loaded.read(Path(part)))[0].origin.at("id").place


def _is_shipped(place: SourceLocation) -> bool:
    return Path(place.file).resolve().is_relative_to(shipped().resolve())


def _free_name(shipped_file: Path) -> Path:
    endings = (f"-{number}" * (number > 1) for number in count(1))
    names = (Path(f"my-{shipped_file.stem}{ending}.yaml") for ending in endings)
    return next(name for name in names if not (name.exists() or name.is_symlink()))


def _base(
    loaded: Players,
    parts: list[str],
    file: Path,
    text: YamlText,
    at: tuple[str | int, ...],
    race: str | None,
) -> Plan | None:
    """None if the plan cannot stand without what is scaled and added."""
    bare = text.remove((*at, "scale")).remove((*at, "add")).text
    with suppress(RtsaiError):
        alone = Players(evolve(loaded.sources, mods=()), rules=loaded.rules, drafts={file: bare})
        [player] = alone.players([JOINT.join(parts)])
        return player.by_race.get(race or "", player.plan)
    return None
