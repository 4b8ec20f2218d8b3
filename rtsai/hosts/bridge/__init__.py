"""The opponent for engines in other languages: a line of JSON in, a line of JSON out."""

from rtsai.hosts.bridge.session import Bridge

__all__ = ["Bridge"]
