"""Every command, in the order of the menus."""

from viewer.ui.commands import general
from viewer.ui.explorer import commands as explorer
from viewer.ui.log import commands as log
from viewer.ui.merged import commands as merged
from viewer.ui.tree import commands as tree

COMMANDS = (
    *general.FIRST,
    *tree.COMMANDS,
    *log.COMMANDS,
    *merged.COMMANDS,
    *explorer.COMMANDS,
    *general.LAST,
)
