"""Bringing the saves of earlier releases up to date."""

from typing import Any, Literal

from attrs import Factory, define

from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.saves import Migrations
from rtsai.core.settings import plain
from rtsai.skirmish.squad_state import Goal, Phase, Priority, Squad, SquadKind

_Duty = Literal["wave", "defence", "militia", "scout", "retreat", "assemble", "standby"]
_SQUADS_BY_DUTY: dict[_Duty, tuple[SquadKind, str, Phase, Priority]] = {
    "retreat": ("wave", "Wave", "returning", Priority.ERRAND),
    "defence": ("defence", "Defence", "active", Priority.DEFENCE),
    "militia": ("militia", "Militia", "active", Priority.DEFENCE),
    "scout": ("scout", "Scouts", "active", Priority.ERRAND),
}


@define
class _Assembly:
    x: float
    z: float
    since: float
    wanted: bool = True


@define
class _Wave:
    units: list[int]
    target: int | None
    x: float
    z: float
    progress_at: float
    closest: float | None = None
    opposition: float = 0.0


@define
class _Army:
    """Format 1 gave each unit a duty, and kept a record only of waves."""

    assembly: _Assembly | None = None
    squads: list[_Wave] = Factory(list)
    duties: dict[int, _Duty] = Factory(dict)

    def on(self, *duties: _Duty) -> list[int]:
        return sorted(id for id, duty in self.duties.items() if duty in duties)


def _duties_to_squads(saved: Any) -> Any:
    saved = read(dict[str, Any], locate(saved))
    factions = read(dict[str, dict[str, Any]], locate(saved.get("factions")))
    for state in factions.values():
        old = {key: state.pop(key) for key in ("assembly", "squads", "duties") if key in state}
        army = read(_Army, locate(old))
        squads = _squads_of(army)
        state["squads"], state["formed"] = plain(squads), {"Migrated": len(squads)}
        state["standby"] = army.on("standby", "assemble")
    return saved | {"factions": factions}


def _squads_of(army: _Army) -> list[Squad]:
    squads: list[Squad] = []

    def add(*head: Any, units: list[int], **more: Any) -> None:
        squads.append(Squad(len(squads) + 1, *head, units=units, **more))  # type: ignore[misc]

    for w in army.squads:
        goal = Goal(w.x, w.z, w.progress_at, w.target, w.closest, w.opposition)
        units = [id for id in w.units if army.duties.get(id) == "wave"]
        add("wave", "Wave", "active", Priority.WAVE, units=units, goal=goal)
    if at := army.assembly:
        more = {"goal": Goal(at.x, at.z, at.since), "wanted": at.wanted}
        add("wave", "Next wave", "gathering", Priority.GATHERING, units=army.on("assemble"), **more)
    for duty, head in _SQUADS_BY_DUTY.items():
        if units := army.on(duty):
            add(*head, units=units)
    return squads


MIGRATIONS: Migrations = {1: _duties_to_squads}
