"""Telling which of our documents a file is."""

from pathlib import Path

from rtsai.core.located import fold
from rtsai.core.yamlfiles import read_yaml
from rtsai.grid.rpgmaker import is_database
from rtsai.lab import demos
from rtsai.skirmish.plan.mods import is_hooks

RULES_KEYS = {"base", "buildings"}
PLAN_KEYS = {"think", "workers", "extends"}
MOD_KEYS = {"difficulty", "hooks"}


def kind_of(path: Path) -> str:
    """`plan`, `mod`, `rules` or the name of a smaller brain, by the keys at the file's top."""
    if is_database(path):
        return "grid"
    documents = read_yaml(path)
    if len(documents) == 1 and is_hooks(documents[0]):
        return "mod"
    if len(documents) != 1 or not isinstance(documents[0].value, dict):
        return "plan"
    keys = set(map(fold, documents[0].value))
    if keys & PLAN_KEYS:
        return "plan"
    changes = documents[0].get("rts_ai_plans")
    if keys & MOD_KEYS or (changes and isinstance(changes.value, dict)):
        return "mod"
    for name in demos.NAMES:
        if keys & set(map(fold, demos.demo(name).KEYS)):
            return name
    return "rules" if keys & RULES_KEYS else "plan"
