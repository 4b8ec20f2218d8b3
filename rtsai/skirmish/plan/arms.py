"""The plan's settings for transports and abilities."""

from typing import ClassVar

from attrs import frozen

from rtsai.core.settings import setting
from rtsai.skirmish.plan.parts import Conditions, conditions, counted


@frozen
class Transport:
    """Carrying units to other islands. With only a type, it is written as that name alone."""

    shorthand: ClassVar[str] = r"(?P<type>.+)"

    type: str = setting("The transport, or a tag.", names="unit")
    most: int = counted("The most that it trains. With 0 it uses only those it has.", default=4)


@frozen
class AbilityUse:
    """An entry of `abilities`. Those that have none are used by their effects alone."""

    shorthand: ClassVar[str] = r"(?P<id>.+)"

    id: str | None = setting(
        "The ability. Without it, this is for all that have no entry.",
        default=None,
        names="ability",
    )
    when: Conditions = conditions("It is used only while these hold.")
    worth: float | None = setting(
        "The least that a cast must be worth: the price of the hit points that it takes or heals,"
        " or of the units that it affects. By default, a blast waits for two soldiers.",
        default=None,
        minimum=0,
    )
