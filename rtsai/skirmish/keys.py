"""The keys of a skirmish tree's blackboard."""

from collections.abc import Mapping

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Key
from rtsai.skirmish.army.battle import Battle
from rtsai.skirmish.army.casting import Casting
from rtsai.skirmish.army.passages import Passages
from rtsai.skirmish.army.roster import Roster
from rtsai.skirmish.army.squads import Squads
from rtsai.skirmish.army.targets import Target, Targets
from rtsai.skirmish.economy.harvest import Harvest
from rtsai.skirmish.economy.ledger import Ledger
from rtsai.skirmish.events import Events
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.orders import Orders
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Host, Point
from rtsai.skirmish.plan.squads import SquadPlan
from rtsai.skirmish.plan.variables import Variables
from rtsai.skirmish.squad_state import Squad
from rtsai.skirmish.state import FactionState, Purpose
from rtsai.skirmish.view.danger import Danger
from rtsai.skirmish.view.places import Places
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
    in_turn: bool = False
    """Whether it holds up the build order while it has no site."""


@define
class Departure:
    """The wave that is about to leave. A strike has the number 0."""

    number: int
    planned: int
    due: float
    units: list[Entity]
    target: Target | None = None


@define
class Alarm:
    """An attack on the base, as the defence gate passes it to the defenders' trees."""

    foes: list[Entity]
    """The enemies to fight. One that is known only by its hits has the id `UNSEEN`."""
    called: list[Entity]
    """The defenders who need an order in this think."""
    hidden: bool = False
    """Whether fog hides the attacker, so that it must be searched for."""
    post: Point | None = None
    """Where defenders who are too weak to go out wait for the enemy."""


@define
class Recruitment:
    """The squads of the plan and of the game, on their way from the gates to training."""

    plans: Mapping[str, SquadPlan]
    forming: set[str]
    """The names of those that have been formed and have yet to set out."""
    lacking: dict[Squad, dict[str, int]] = Factory(dict)


# Set before each tick.
HOST = Key[Host]("host")
RULES = Key[Rules]("rules")
STATE = Key[FactionState]("state")
VIEW = Key[View]("view")
DANGER = Key[Danger]("danger")
LEDGER = Key[Ledger]("ledger")
ORDERS = Key[Orders]("orders")
EVENTS = Key[Events]("events")
VARIABLES = Key[Variables]("variables")
SQUADS = Key[Squads]("squads")
PLACES = Key[Places]("places")
TARGETS = Key[Targets]("targets")

# Passed from one node to a later one within a tick.
ROSTER = Key[Roster]("roster")
HARVEST = Key[Harvest]("harvest")
REQUEST = Key[BuildRequest]("request")
MIX = Key[dict[str, float]]("mix")
ROOM = Key[dict[str, float]]("room")
"""How many more may be trained of each type in the mix."""
RECRUITMENT = Key[Recruitment]("recruitment")
DEPARTURE = Key[Departure]("departure")
PASSAGES = Key[Passages]("passages")
CASTING = Key[Casting]("casting")
ALARM = Key[Alarm]("alarm")
BATTLE = Key[Battle]("battle")
SURVEY = Key[bool]("survey")
"""Whether the map has been looked over for the scouts in this think."""
VARIANT = Key[str]("variant")
SQUAD = Key[Squad]("squad")
"""The squad whose tree is being ticked."""
