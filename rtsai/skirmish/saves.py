"""What a save of the opponent holds, and reading one so that no think can trip over it."""

from attrs import define

from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read
from rtsai.core.saves import damaged, seal, unseal
from rtsai.skirmish.army.alarms import Alert
from rtsai.skirmish.army.recruiting import Departures
from rtsai.skirmish.army.scouting import Survey
from rtsai.skirmish.army.tactics import Skirmishing
from rtsai.skirmish.command.orders import Standing
from rtsai.skirmish.economy.gathering import Gathering
from rtsai.skirmish.economy.wants import Books
from rtsai.skirmish.forecast.outlook import Outlook
from rtsai.skirmish.mechanics.casting import Casts
from rtsai.skirmish.mechanics.transport import Travellers
from rtsai.skirmish.migrations import MIGRATIONS
from rtsai.skirmish.state import FactionState, Triggers
from rtsai.skirmish.tree.signals import Stored
from rtsai.skirmish.tree.squads import GivenSquads
from rtsai.skirmish.tree.variants import Variants
from rtsai.skirmish.view.memory import Intel

KIND, FORMAT = "skirmish", 3
SHARED = {
    kind.__name__: kind
    for kinds in (
        (Intel, Standing, Books, Gathering, Alert, Survey, Skirmishing, Casts, Travellers),
        (Departures, GivenSquads, Triggers, Variants, Stored, Outlook),
    )
    for kind in kinds
}
"""The records that several nodes use."""


@define
class Saved:
    seed: str
    difficulty: str
    begun: bool
    factions: dict[str, FactionState]

    def sealed(self) -> dict[str, object]:
        return seal(KIND, FORMAT, self)


def unsealed(data: object) -> Saved:
    """A node's own memory is read when it is used, since its slot may have passed to another."""
    saved = unseal(KIND, FORMAT, Saved, data, MIGRATIONS)
    try:
        for faction, state in saved.factions.items():
            for name in sorted(state.shared.keys() & SHARED):
                path, record = ("factions", faction, "shared", name), locate(state.shared[name])
                state.shared[name] = read(SHARED[name], record, path=path)
    except DocumentError as error:
        raise damaged(error.problems[0]) from error
    return saved
