"""The commands of the window itself, and those that several panes share."""

from viewer.ui.commands import Command

FIRST = (
    Command("open", "Open…", "File", ("Ctrl+O",)),
    Command("open_together", "Open Files as One Job…", "File"),
    Command("open_folder", "Open Folder as One Job…", "File", ("Ctrl+Shift+O",)),
    Command("export", "Export Analysis…", "File", ("Ctrl+E",), starts_group=True),
    Command("mask_exports", "Mask Home Folders and Hosts in Exports", "File", checkable=True),
    Command("paste", "Paste as New Log", "Edit", ("Ctrl+V",)),
    Command("select_all", "Select All", "Edit", ("Ctrl+A",)),
    Command("copy", "Copy", "Edit", ("Ctrl+C",), starts_group=True),
    Command("copy_report", "Copy Problem as Bug Report", "Edit", ("Ctrl+Shift+C",)),
    Command("copy_problem", "Copy Problem as Text", "Edit"),
    Command("copy_problem_json", "Copy Problem as JSON", "Edit"),
    Command("show_problems", "Problems", "View", ("Ctrl+1",)),
    Command("show_log", "Log", "View", ("Ctrl+2",)),
    Command("show_templates", "Templates", "View", ("Ctrl+3",)),
    Command("show_source", "Source", "View", ("Ctrl+4",)),
    Command("show_merged", "Merged Stacks", "View", ("Ctrl+5",)),
    Command("log_only", "Log Only", "View", ("Ctrl+6",), checkable=True),
    Command("expand_all", "Expand All", "View", ("*",), starts_group=True),
    Command("collapse_all", "Collapse All", "View", ("_",)),
)

LAST = (
    Command("settings", "Settings…", "File", ("Ctrl+,",), starts_group=True),
    Command("install_desktop", "Add to “Open With”", "File"),
    Command("close_tab", "Close Tab", "File", ("Ctrl+W",), starts_group=True),
    Command("quit", "Quit", "File", ("Ctrl+Q",)),
    Command("zoom_in", "Zoom In", "View", ("Ctrl++", "Ctrl+="), starts_group=True),
    Command("zoom_out", "Zoom Out", "View", ("Ctrl+-",)),
    Command("zoom_reset", "Actual Size", "View", ("Ctrl+0",)),
    Command("next_pane", "Next Pane", "Go", ("F6",), starts_group=True),
    Command("next_tab", "Next Tab", "Go", ("Ctrl+Tab", "Ctrl+PgDown")),
    Command("previous_tab", "Previous Tab", "Go", ("Ctrl+Shift+Tab", "Ctrl+PgUp")),
    Command("stop_reading", "Stop Reading the Log", "Go", ("Ctrl+.",)),
    Command("keys", "Keyboard Reference", "Help", ("F1",)),
    Command("about", "About Stackfold", "Help"),
)
