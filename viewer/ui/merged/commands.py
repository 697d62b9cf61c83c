from viewer.ui.commands import Command

COMMANDS = (
    Command("merge_ranks", "Merge Ranks, Not Threads", "View", ("R",), checkable=True, starts_group=True),
    Command("compare_stacks", "Compare Two Stacks", "View", ("Shift+D",), checkable=True),
)
