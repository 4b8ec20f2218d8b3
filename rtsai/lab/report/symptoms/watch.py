"""Showing each frame of a match to every sign of every faction."""

from collections.abc import Collection, Iterator

from attrs import evolve

from rtsai.lab.report.symptoms import losses, standstill, wandering, waste
from rtsai.lab.report.symptoms.scene import Outlook, Scene
from rtsai.lab.report.symptoms.signs import Sign, Symptom
from rtsai.skirmish.host.services import Hit

SIGNS: tuple[type[Sign], ...] = (
    standstill.NoRecovery,
    standstill.AbandonedSite,
    waste.IdleWorkers,
    waste.RefusedOrders,
    waste.Pounding,
    wandering.ToAndFro,
    wandering.Lured,
    losses.Trickle,
    losses.SittingDucks,
    losses.StandingBy,
    losses.FriendlyFire,
    standstill.Standstill,
    standstill.Unfinished,
)


class Watch:
    def __init__(self, only: Collection[str] | None = None) -> None:
        """By default it watches every faction."""
        self._only, self._frames = only, 0
        self._signs: dict[str, list[Sign]] = {}
        self._sides: dict[str, Outlook] = {}
        self._reported: set[str] = set()
        """The factions on which the host has reported a blow."""

    def look(self, scene: Scene) -> None:
        self._frames += 1
        self._reported.update(hit.faction for hit in scene.hits)
        scene = evolve(scene, hits=[*scene.hits, *self._unreported_blows(scene)])
        for faction in scene.factions:
            if faction.defeated or not (self._only is None or faction.id in self._only):
                continue
            if faction.id not in self._signs:
                self._signs[faction.id] = [sign() for sign in SIGNS]
            side = self._sides[faction.id] = Outlook(scene, faction, self._sides.get(faction.id))
            for sign in self._signs[faction.id]:
                if self._frames % sign.every == 0:
                    sign.look(side)

    def _unreported_blows(self, scene: Scene) -> Iterator[Hit]:
        """A host need not report those on its own bots, so they are told by the loss of health."""
        for thing in (e for e in scene.before.values() if e.faction not in self._reported):
            after = scene.things.get(thing.id)
            if after.health < thing.health if after else thing.health < thing.progress:
                yield Hit(thing.faction, thing.id, thing.type, None, thing.x, thing.z, scene.at)

    def symptoms(self) -> dict[str, list[Symptom]]:
        return {
            faction: [symptom for sign in signs for symptom in sign.symptoms.values()]
            for faction, signs in self._signs.items()
        }
