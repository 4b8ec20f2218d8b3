"""The keys of a skirmish tree's blackboard."""

from attrs import frozen

from rtsai.core.blackboard import Key
from rtsai.skirmish.army.roster import Roster
from rtsai.skirmish.economy.harvest import Harvest
from rtsai.skirmish.economy.ledger import Ledger
from rtsai.skirmish.events import Events
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.orders import Orders
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Host, Point
from rtsai.skirmish.plan.variables import Variables
from rtsai.skirmish.state import FactionState, Purpose
from rtsai.skirmish.view.sight import View


@frozen
class BuildRequest:
    """The building that a guard has found to be needed, for the `Build` node after it."""

    kind: EntityType
    purpose: Purpose
    step: int | None = None
    around: Point | None = None
    """Where to build; by default at the base."""
    radius: float | None = None
    urgent: bool = False
    """Whether its cost is set aside at once, even from houses and workers."""


@frozen
class Sortie:
    """The wave that is about to leave. One outside the schedule has the number 0."""

    number: int
    planned: int
    due: float
    units: list[Entity]


# Set before each tick.
HOST = Key[Host]("host")
RULES = Key[Rules]("rules")
STATE = Key[FactionState]("state")
VIEW = Key[View]("view")
LEDGER = Key[Ledger]("ledger")
ORDERS = Key[Orders]("orders")
EVENTS = Key[Events]("events")
VARIABLES = Key[Variables]("variables")

# Passed from one node to a later one within a tick.
ROSTER = Key[Roster]("roster")
HARVEST = Key[Harvest]("harvest")
REQUEST = Key[BuildRequest]("request")
MIX = Key[dict[str, float]]("mix")
SORTIE = Key[Sortie]("sortie")
INTRUDERS = Key[list[Entity]]("intruders")
