"""Small brains for the people of an open world: driver, target, VIP, hostage and witness."""

from rtsai.roles.brain import RolesAi
from rtsai.roles.cast import Cast, load_cast
from rtsai.roles.services import Car, Input, Person, Point, Stimulus, World

__all__ = ["Car", "Cast", "Input", "Person", "Point", "RolesAi", "Stimulus", "World", "load_cast"]
