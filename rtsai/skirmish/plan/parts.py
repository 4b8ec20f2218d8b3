"""The records that only a plan's shorthand has. The others stand beside their nodes."""

from typing import Any, Literal

from attrs import frozen

from rtsai.core.located import Faults
from rtsai.core.settings import Share, like, setting
from rtsai.skirmish.economy.gathering import Farmland
from rtsai.skirmish.economy.needs import DropSiteRules
from rtsai.skirmish.settings import Conditions, conditions, counted, listed
from rtsai.skirmish.tree.variants import Choice

Stage = Literal["defence", "economy", "build", "army", "waves", "end"]


def factors() -> Any:
    description = "Numbers to multiply, by their paths: `{workers: 0.5, waves.at: 2}`."
    return listed(description, factory=dict, minimum=0, maximum=1000)


def additions() -> Any:
    return setting("Entries to append to lists and mappings: `{build: [forge]}`.", factory=dict)


@frozen
class Strike:
    """An attack outside the schedule, which leaves as often as it can."""

    size: int = counted("How many free soldiers it needs. It takes all who can get there.", 1)
    when: Conditions = conditions("It leaves only while these hold.")


@frozen
class DropSites(DropSiteRules):
    """Drop sites on demand. Listing a headquarters makes it expand to distant nodes."""

    when: Conditions = conditions("They are built only while these hold.")


@frozen
class Farms(Farmland):
    """Farms on demand, whenever their item has too few places for its share of the workers."""

    when: Conditions = conditions("They are built only while these hold.")


@frozen
class Allies:
    """What it does for its team. It also leaves its allies their nodes and building ground."""

    defend: bool = setting(
        "Whether free soldiers meet an attack on an ally's base, once its own is safe.",
        default=False,
    )
    join: bool = setting("Whether free soldiers go along with an ally's attack.", default=False)


@frozen
class Stance:
    """A variant of the plan for as long as some conditions hold."""

    name: str = like(Choice, "name")
    when: Conditions = like(Choice, "when")
    changes: dict[str, Any] = setting(
        "The fields that it changes: not the plan's names, `think`, variants, places or triggers.",
        factory=dict,
        key="set",
    )
    scale: dict[str, Share] = factors()
    add: dict[str, Any] = additions()
    layer: bool = setting(
        "Whether a stance is laid over the opening. Otherwise it takes the opening's place.",
        default=False,
    )


@frozen
class Opening(Stance):
    """A variant of the plan that is chosen once, for the whole match or for a phase of it."""

    weight: float | None = like(Choice, "weight")
    until: Conditions = like(Choice, "until")

    def problems(self) -> Faults:
        if self.layer:
            yield ("layer",), "only a stance can be a layer"


@frozen
class NodeUse:
    """A registered node."""

    use: str = setting("The name that it is registered under.", names="node")
    before: Stage = setting("It runs before this part of the tree.", default="end")
    when: Conditions = conditions("It runs only while these hold.")
    settings: dict[str, Any] = setting("Its own settings.", factory=dict, key="with")
