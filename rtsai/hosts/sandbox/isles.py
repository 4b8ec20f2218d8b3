"""The sandbox with the rules that `--host isles` names."""

from rtsai.hosts.sandbox.shipped import Shipped


class Isles(Shipped):
    name = "isles"


ENGINE = Isles.engine()
