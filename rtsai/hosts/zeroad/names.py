"""The short names by which plans know the game's templates."""

import re
from functools import cache

# Ranks, packing and where a unit was trained change its template, and not its type.
DECORATION = re.compile(
    r"^.*/(infantry_|support_|siege_)?|_([bae]|packed|unpacked|house)$|_[bae](?=_dock$)"
)
PHASE = re.compile(r"phase_(town|city)")

LADDERS = {
    "axes": "gather_lumbering_ironaxes gather_lumbering_strongeraxes gather_lumbering_sharpaxes",
    "farming": "gather_farming_plows gather_farming_training gather_farming_fertilizer",
    "quarrying": "gather_mining_servants gather_mining_serfs gather_mining_slaves",
    "mining": "gather_mining_wedgemallet gather_mining_shaftmining gather_mining_silvermining",
    "carrying": "gather_capacity_basket gather_capacity_wheelbarrow gather_capacity_carts",
    "melee": "soldier_attack_melee_01 soldier_attack_melee_02 soldier_attack_melee_03",
    "ranged": "soldier_attack_ranged_01 soldier_attack_ranged_02 soldier_attack_ranged_03",
    "armour": "soldier_resistance_hack_01 soldier_resistance_hack_02 soldier_resistance_hack_03",
    "shields": (
        "soldier_resistance_pierce_01 soldier_resistance_pierce_02 soldier_resistance_pierce_03"
    ),
    "housing": "pop_house_01 pop_house_02",
}

SHORT = {
    "civil_centre": "centre",
    "defense_tower": "tower",
    "female_citizen": "woman",
    "cavalry_javelineer": "javelin_cavalry",
    "cavalry_swordsman": "sword_cavalry",
    "marine_archer": "archer",
    "champion_marine": "marine",
    "champion_infantry": "champion_spearman",
    "champion_ranged": "champion_archer",
    "oxybeles": "bolt_shooter",
    "lithobolos": "catapult",
    "gather_farming_seed_drill": "farming1",
    "gather_farming_water_weeding": "farming2",
    "gather_farming_chain_pump": "farming3",
    "gather_wicker_baskets": "foraging",
    "health_females_01": "loom",
} | {
    template: f"{ladder}{rung}"
    for ladder, templates in LADDERS.items()
    for rung, template in enumerate(templates.split(), 1)
}


@cache
def type_name(template: str) -> str:
    """`spearman` for `units/athen/infantry_spearman_b`, at any rank."""
    plain = DECORATION.sub("", template) if "/" in template else template
    if phase := PHASE.match(plain):
        return phase[1]
    return SHORT.get(plain, plain)


@cache
def civilisation_of(template: str) -> str | None:
    """`athen` for `foundation|structures/athen/house`, and None for a technology."""
    folders = template.split("/")
    return folders[1] if len(folders) > 2 else None
