"""The commands' name for `rtsai.lab.overwriting`."""

from rtsai.lab.overwriting import Folder as Folder
from rtsai.lab.overwriting import check_outputs as check_outputs
from rtsai.lab.overwriting import same_file as same_file
