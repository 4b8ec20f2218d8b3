import pytest

from rtsai.hosts.warzone import ENGINE
from rtsai.testing import HostConformance


@pytest.mark.slow
@pytest.mark.usefixtures("rules")
class TestWarzone(HostConformance):
    start = ENGINE.start
