"""Playing less well than it could, in the ways in which a person does."""

from statistics import median

from attrs import frozen

from rtsai.core.dice import Dice
from rtsai.core.settings import Share, setting
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.economy.prices import seconds_for
from rtsai.skirmish.nodes import SKILL, PlanLeaf
from rtsai.skirmish.settings import listed

SPELL = 4
"""Its attention comes and goes in spells as long as it takes to train this many units."""
LEAST_ATTENTION = 0.1
"""The share of a spell for which it minds its production, with no skill at all. Each step down in
skill takes the same share of what is left, so that the steps are equally plain."""


class Handicap(PlanLeaf):
    """Lowers the skill of the nodes after it, and bans types."""

    for_the_faction = True
    ledger = LEDGER.write()
    skill = SKILL.write()

    @frozen
    class Settings:
        skill: Share = setting(
            "With less, it forgets its production for a while and leads fewer units in a fight."
            " Nodes that look ahead are also greedier, less well informed and less exact.",
            default=1.0,
            minimum=0,
            maximum=1,
        )
        never: tuple[str, ...] = listed(
            "The types and tags that it never makes.", default=(), names="type", one_or_more=True
        )

    settings: Settings

    def act(self) -> bool:
        rules, skill = self.rules, self.skill
        self.ledger.banned = frozenset(rules.all_named(self.settings.never))
        skill.level = self.settings.skill
        units = [rules.types[id] for id in self.view.done if id in rules.units]
        spell = SPELL * median([*map(seconds_for, units)] or [1])
        number, part = divmod(self.view.now / spell, 1)
        length = 0.75 + Dice(f"{self.state.dice.seed}/lapse {number}").random() / 2
        skill.distracted = part > LEAST_ATTENTION ** min(length * (1 - skill.level), 1)
        return self.succeed(
            "its mind is on other things" if skill.distracted else "it is attentive"
        )
