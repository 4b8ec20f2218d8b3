import hashlib
import io
import subprocess
import sys
import tarfile

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.hosts.microrts import ENGINE, install
from rtsai.hosts.microrts.maps import map_name


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """A stand-in for the release, and an empty cache."""
    path = tmp_path / "release.tar.gz"
    with tarfile.open(path, "w:gz") as tar:
        for name in "microrts.jar", "maps/NoWhereToRun9x8.xml", "maps/8x8/bases8x8.xml":
            tar.addfile(tarfile.TarInfo(f"{install.INSIDE_ARCHIVE}/{name}"), io.BytesIO())
    monkeypatch.setattr(install, "SHA256", hashlib.sha256(path.read_bytes()).hexdigest())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv(install.SETTING, raising=False)
    return path


def test_the_engine_is_found_once_it_is_installed(archive):
    with pytest.raises(RtsaiError, match="run `rtsai install microrts`"):
        install.engine_folder()
    folder = install.install(archive)
    assert install.engine_folder() == folder
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b"cut"), lambda p: p.unlink()])
def test_a_damaged_or_missing_archive_leaves_nothing_behind(archive, spoil):
    spoil(archive)
    with pytest.raises(RtsaiError, match=r"release\.tar\.gz"):
        install.install(archive)
    assert list(install.cached_engine().parent.iterdir()) == []


def test_an_installation_that_has_lost_its_jar_is_replaced(archive):
    (install.install(archive) / install.JAR).unlink()
    assert (install.install(archive) / install.JAR).is_file()


def test_the_setting_names_a_copy_of_the_users_own(archive, tmp_path, monkeypatch):
    own = install.install(archive).rename(tmp_path / "my engine")
    monkeypatch.setenv(install.SETTING, str(own))
    assert install.engine_folder() == own
    monkeypatch.setenv(install.SETTING, str(tmp_path))
    with pytest.raises(RtsaiError, match=r"RTSAI_MICRORTS names .* no microrts\.jar"):
        install.engine_folder()


@pytest.mark.parametrize("typed", ["8x8/bases8x8", "BASES8x8", "maps\\8x8\\bases8x8.xml"])
def test_a_map_is_found_as_people_type_it(archive, typed):
    install.install(archive)
    assert map_name(typed) == "8x8/bases8x8"


def test_a_wrong_map_lists_the_right_ones_and_each_has_its_limit(archive):
    install.install(archive)
    with pytest.raises(RtsaiError, match="choose from 8x8/bases8x8, NoWhereToRun9x8"):
        map_name("plains")
    assert ENGINE.minutes("nowheretorun9x8") == 4000 / 600


def test_the_catalogue_needs_no_java():
    script = (
        "import sys; from rtsai.hosts.microrts import ENGINE; "
        "print(*ENGINE.catalogue(None).ids('worker'), 'jpype' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"Worker", b"False"]


def test_without_pip_the_extra_is_asked_for(archive, monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(RtsaiError, match=r"comes with rtsai\[microrts\]"):
        install.install()


@pytest.mark.slow
def test_the_real_release_is_fetched_and_matches_its_digest(installed, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert (install.install() / "lib/bots/Coac.jar").is_file()
