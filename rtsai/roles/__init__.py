"""Small brains for the people of an open world: driver, target, VIP, hostage and witness."""

from rtsai.core.geometry import Point
from rtsai.roles.brain import RolesAi
from rtsai.roles.cast import Cast, load_cast
from rtsai.roles.services import Car, Host, HostOnFoot, Input, Person, Stimulus

__all__ = [
    "Car",
    "Cast",
    "Host",
    "HostOnFoot",
    "Input",
    "Person",
    "Point",
    "RolesAi",
    "Stimulus",
    "load_cast",
]
