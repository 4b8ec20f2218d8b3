"""The sandbox with the rules that `--host frontline` names."""

from rtsai.hosts.sandbox.shipped import Shipped


class Frontline(Shipped):
    name = "frontline"


ENGINE = Frontline.engine()
