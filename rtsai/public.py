"""The names that `from rtsai import ...` gives."""

from rtsai.core.errors import HostError, RtsaiError, SaveError
from rtsai.core.located import DocumentError
from rtsai.core.settings import setting
from rtsai.skirmish.host.catalogue import Ability, Catalogue, EntityType, Race, Territory
from rtsai.skirmish.host.services import (
    CapturePoint,
    Entity,
    Faction,
    Hit,
    Host,
    Point,
    ResourceNode,
    Supply,
)
from rtsai.skirmish.opponent import RtsAi
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import layer_from, load_plans, plan_from
from rtsai.skirmish.plan.mods import Mod, load_mod
from rtsai.skirmish.tree.game_nodes import GameNode

__all__ = [
    "Ability",
    "CapturePoint",
    "Catalogue",
    "DocumentError",
    "Entity",
    "EntityType",
    "Faction",
    "GameNode",
    "Hit",
    "Host",
    "HostError",
    "Layer",
    "Mod",
    "Plan",
    "Point",
    "Race",
    "ResourceNode",
    "RtsAi",
    "RtsaiError",
    "SaveError",
    "Supply",
    "Territory",
    "layer_from",
    "load_mod",
    "load_plans",
    "plan_from",
    "setting",
]
