"""The document that says what a faction cares about: its priorities, ranges and timings."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

from attrs import frozen

from rtsai.core.located import Faults
from rtsai.core.reader import load
from rtsai.core.settings import Share, setting

Urgent = Literal["ATTACK_DEPOT", "SUPPORT_ATTACK", "ATTACK_UNIT", "DEFEND_POINT"]
USUAL_ORDER: tuple[Urgent, ...] = ("ATTACK_DEPOT", "SUPPORT_ATTACK", "ATTACK_UNIT", "DEFEND_POINT")


@frozen
class Priorities:
    """What a faction cares about. A step is one area, whatever it costs to enter."""

    order: tuple[Urgent, ...] = setting(
        "Which mission wins when several apply. Those left out follow in the usual order.",
        default=USUAL_ORDER,
        one_or_more=True,
    )
    support: bool = setting("Whether an outmatched unit calls for support.", default=True)
    capital_defence: bool = setting(
        "Whether the faction's own capital comes before all else.", default=True
    )
    garrison: int = setting(
        "Units that stay at the capital in quiet times.", default=0, minimum=0, maximum=100
    )
    scouts: int = setting(
        "Units that go on exploring during an offensive.", default=1, minimum=0, maximum=100
    )
    odds: float = setting(
        "How many times the enemy's strength to bring to a fight, a defence or an assault.",
        default=1.5,
        minimum=1,
        maximum=10,
    )
    assault_size: int = setting(
        "The fewest units that make an assault.", default=6, minimum=1, maximum=1000
    )
    break_off: Share = setting(
        "An assault ends when its strength falls to this share of what set out.",
        default=0.35,
        minimum=0,
        maximum=1,
    )
    army: Mapping[str, float] = setting(
        "How many of each kind to recruit, in proportion. A kind that is left out counts as 1.",
        factory=dict,
        minimum=0,
        names="unit",
    )
    notice_range: int = setting(
        "Steps within which a unit goes for an enemy, a depot or a point that it sees.",
        default=2,
        minimum=1,
        maximum=20,
    )
    danger_range: int = setting(
        "Steps within which an enemy threatens a point or a capital.",
        default=5,
        minimum=1,
        maximum=20,
    )
    support_range: int = setting(
        "Steps from which a unit answers a call.", default=8, minimum=1, maximum=40
    )
    patrol_range: int = setting(
        "Movement points within which a unit looks for stale intel.",
        default=10,
        minimum=1,
        maximum=100,
    )
    rally_range: int = setting(
        "Movement points from its target at which an assault masses.",
        default=8,
        minimum=1,
        maximum=100,
    )
    stale_after: int = setting("Turns after which intel is stale.", default=12, minimum=1)
    lost_after: int = setting(
        "Turns out of sight after which an enemy is lost.", default=3, minimum=1
    )
    fall_back_for: int = setting(
        "Turns for which an outmatched unit holds back before it fights.", default=3, minimum=0
    )
    mass_for: int = setting(
        "Turns after which an assault leaves without the odds that it wanted.",
        default=15,
        minimum=0,
    )

    def problems(self) -> Faults:
        for index, state in enumerate(self.order):
            if state in self.order[:index]:
                yield ("order", index), f"{state} is listed twice"

    def ranking(self) -> list[Urgent]:
        return list(dict.fromkeys([*self.order, *USUAL_ORDER]))


@frozen
class _File:
    format: int = setting("The version of this layout.", default=1, minimum=1, maximum=1)
    priorities: Priorities = setting("What the faction cares about.")


def load_priorities(path: str | PathLike[str]) -> Priorities:
    """Read a file with the one key `priorities`. A `DocumentError` lists all that is wrong."""
    return load(_File, Path(path)).priorities
