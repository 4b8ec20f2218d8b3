"""Lets PyInstaller find an rtsai that was installed with `pip install -e`."""

from pathlib import Path
from typing import Any

import rtsai


def pre_find_module_path(api: Any) -> None:
    api.search_dirs = [str(Path(rtsai.__file__).parents[1])]
