import pytest

from rtsai.hosts.zeroad import ENGINE
from rtsai.hosts.zeroad.server import PROGRAM
from rtsai.testing import HostConformance


@pytest.fixture(autouse=True)
def engine(require):
    require(PROGRAM.find(), "0 A.D.")


@pytest.mark.slow
class TestZeroAd(HostConformance):
    start = ENGINE.start
