"""The sandbox with the rules that `--host dustbowl` names."""

from rtsai.hosts.sandbox.shipped import Shipped


class Dustbowl(Shipped):
    name = "dustbowl"


ENGINE = Dustbowl.engine()
