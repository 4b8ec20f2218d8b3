"""Behaviour-tree AI for games: an RTS opponent that a designer writes in YAML."""

from rtsai.core.errors import HostError, RtsaiError, SaveError
from rtsai.core.located import DocumentError
from rtsai.core.settings import setting
from rtsai.skirmish.catalogue import Catalogue, EntityType
from rtsai.skirmish.library import load_plans, plan_from
from rtsai.skirmish.mods import Mod, load_mod
from rtsai.skirmish.nodes.custom import GameNode
from rtsai.skirmish.opponent import RtsAi
from rtsai.skirmish.plan import Plan
from rtsai.skirmish.services import Entity, Faction, Hit, Host, Point, ResourceNode, Supply

__all__ = [
    "Catalogue",
    "DocumentError",
    "Entity",
    "EntityType",
    "Faction",
    "GameNode",
    "Hit",
    "Host",
    "HostError",
    "Mod",
    "Plan",
    "Point",
    "ResourceNode",
    "RtsAi",
    "RtsaiError",
    "SaveError",
    "Supply",
    "load_mod",
    "load_plans",
    "plan_from",
    "setting",
]
