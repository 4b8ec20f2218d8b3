"""`rtsai serve` for an installation without the command line's packages."""

import sys

from rtsai.hosts.bridge.session import converse
from rtsai.hosts.bridge.wire import over_streams

if __name__ == "__main__":
    converse(*over_streams(sys.stdin.buffer, sys.stdout.buffer))
