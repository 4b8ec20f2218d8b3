"""Telling which of our documents a file is."""

from pathlib import Path

from rtsai.core.located import fold
from rtsai.core.yamlfiles import read_yaml
from rtsai.grid.rpgmaker import is_database
from rtsai.lab import demos
from rtsai.skirmish.plan.mods import is_hooks

RULES_KEYS = {"base", "buildings", "start", "items", "units"}
MAP_KEYS = {"rows", "things", "bare", "slots"}
CATALOGUE_KEYS = {"catalogue", "types", "near"}
PLAN_KEYS = {"think", "workers", "extends", "layer", "scale"}
TEST_KEYS = {"players", "tests", "happen", "expect"}
MOD_KEYS = {"difficulty", "hooks"}


def kind_of(path: Path) -> str:
    """`plan`, `mod`, `rules`, `map`, `test`, `catalogue` or a smaller brain, by its keys."""
    if is_database(path):
        return "grid"
    documents = read_yaml(path)
    if len(documents) == 1 and is_hooks(documents[0]):
        return "mod"
    if len(documents) != 1 or not isinstance(documents[0].value, dict):
        return "plan"
    keys = set(map(fold, documents[0].value))
    changes = documents[0].get("rts_ai_plans")
    if changes and isinstance(changes.value, dict) and not keys & PLAN_KEYS:
        return "mod"
    marks = {"plan": PLAN_KEYS, "mod": MOD_KEYS, "map": MAP_KEYS, "catalogue": CATALOGUE_KEYS}
    marks["test"] = TEST_KEYS
    marks |= {name: set(map(fold, demos.demo(name).KEYS)) for name in demos.NAMES}
    # `start`, `items` or `units` may be a slip in a plan, so they count only beside the others.
    marks["rules"] = RULES_KEYS if keys & {"base", "buildings"} else set()
    return max(marks, key=lambda kind: len(keys & marks[kind]))
