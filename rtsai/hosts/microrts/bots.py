"""The engine's bots and a researcher's own, set up as the engine's tournaments set them up."""

import re
from functools import cache
from typing import Any

from rtsai.core.errors import HostError
from rtsai.core.files import cache_folder
from rtsai.hosts.microrts.install import BOTS_SETTING
from rtsai.hosts.microrts.jvm import java_class

BOTS = {
    **{
        unit + style: f"ai.abstraction.{unit}{style}"
        for style in ("Rush", "Defense")
        for unit in ("Worker", "Light", "Heavy", "Ranged")
    },
    "PassiveAI": "ai.PassiveAI",
    "RandomBiasedAI": "ai.RandomBiasedAI",
    "NaiveMCTS": "ai.mcts.naivemcts.NaiveMCTS",
    "CoacAI": "ai.coac.CoacAI",
    "Mayari": "mayariBot.mayari",
    "Droplet": "GNS.Droplet",
    "Tiamat": "ai.competition.tiamat.Tiamat",
    "Izanagi": "ai.competition.IzanagiBot.Izanagi",
    "MixedBot": "ai.JZ.MixedBot",
    "Rojo": "ai.competition.rojobot.Rojo",
}
"""Each bot's Java class."""

CYCLE_MILLISECONDS = 100
ANALYSIS_MILLISECONDS = 1000
"""The time that a bot gets to study the map before a game."""
NO_LIMIT = -1

_CLASS_NAME = re.compile(r"[\w$]+(\.[\w$]+)+")


def is_class_name(name: str) -> bool:
    """A class is named with its package, so that a misspelled bot is not taken for one."""
    return bool(_CLASS_NAME.fullmatch(name))


def start_bot(name: str, state: Any, seed: int) -> Any:
    """A bot that is ready for the first cycle of a game."""
    class_name = BOTS.get(name, name)
    for dice in _shared_dice(class_name):
        dice.setSeed(seed % 2**63)
    bot = _construct(class_name, state.getUnitTypeTable()).clone()
    if bot is None:
        raise HostError(f"{class_name}.clone() gives null; a tournament plays a bot's clone")
    if isinstance(bot, java_class("ai.core.AIWithComputationBudget")):
        bot.setTimeBudget(CYCLE_MILLISECONDS)
        bot.setIterationsBudget(NO_LIMIT)
    if isinstance(bot, java_class("ai.core.InterruptibleAI")):
        bot = java_class("ai.core.ContinuingAI")(bot)
    bot.reset()
    bot.preGameAnalysis(state, ANALYSIS_MILLISECONDS, _notes_folder(class_name))
    return bot


def _construct(class_name: str, table: Any) -> Any:
    bot_class = _bot_class(class_name)
    try:
        return bot_class(table)
    except TypeError:
        raise HostError(f"{class_name} needs a public constructor of a UnitTypeTable") from None


def _bot_class(class_name: str) -> Any:
    base = java_class("ai.core.AI")
    try:
        found = java_class(class_name)
    except HostError as error:
        raise HostError(f"{error}; name a bot's jar or folder in {BOTS_SETTING}") from None
    if not issubclass(found, base):
        raise HostError(f"{class_name} is not a bot: it does not extend ai.core.AI")
    return found


def _notes_folder(class_name: str) -> str:
    """Where a bot may keep what it learns from one game to the next."""
    folder = cache_folder() / "microrts-notes" / class_name
    if class_name not in BOTS.values():  # Those keep nothing.
        java_class("java.io.File")(str(folder)).mkdirs()
    return str(folder)


@cache
def _shared_dice(class_name: str) -> list[Any]:
    """The static `Random`s that a bot may draw from: its class's, the engine's and Java's."""
    collections = java_class("java.util.Collections")
    collections.shuffle(java_class("java.util.ArrayList")())  # The first shuffle makes its dice.
    random = java_class("java.util.Random").class_
    is_static = java_class("java.lang.reflect.Modifier").isStatic
    dice = []
    for owner in (_bot_class(class_name), java_class("util.Sampler"), collections):
        for field in owner.class_.getDeclaredFields():
            if field.getType() == random and is_static(field.getModifiers()):
                field.setAccessible(True)
                dice.append(field.get(None))
    return [found for found in dice if found is not None]
