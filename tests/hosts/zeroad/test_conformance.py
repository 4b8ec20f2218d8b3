import pytest

from rtsai.hosts.zeroad import ENGINE
from rtsai.hosts.zeroad.process import find_program
from rtsai.testing import HostConformance


@pytest.fixture(autouse=True)
def engine(require):
    require(find_program(), "0 A.D.")


@pytest.mark.slow
class TestZeroAd(HostConformance):
    start = ENGINE.start
