from viewer.ui.commands import Command

COMMANDS = (
    Command("copy_stack", "Copy Stack", "Edit"),
    Command("copy_symbolize", "Copy addr2line Command", "Edit"),
    Command("treat_as_mine", "Treat as My Code", "Edit", starts_group=True),
    Command("treat_as_library", "Treat as Library Code", "Edit"),
    Command("filter_problems", "Filter Problems", "Edit", ("Ctrl+Shift+F",), starts_group=True),
    Command("next_problem", "Next Problem", "Go", ("E",)),
    Command("previous_problem", "Previous Problem", "Go", ("Shift+E",)),
    Command("open_in_editor", "Open Frame in Editor", "Go", ("Ctrl+Return",)),
    Command("show_origin", "Show Only This Process in the Log", "Go"),
)
