from viewer.ui.commands import Command

COMMANDS = (
    Command("unfold_level", "Unfold One More Level", "Templates", ("+", "=")),
    Command("fold_level", "Fold One Level", "Templates", ("-",)),
    Command("next_spelling", "Switch Short, Full and As Printed", "Templates", ("S",)),
    Command("next_view", "Switch Name, Diagram and Compare", "Templates", ("V",)),
    Command("compare_type", "Compare This Type", "Templates", ("C",), starts_group=True),
    Command("explore_clipboard", "Paste a Type or Symbol", "Templates", ("Ctrl+Shift+V",)),
    Command("copy_short", "Copy Short Name", "Templates", starts_group=True),
    Command("copy_full", "Copy Full Name", "Templates"),
    Command("copy_mangled", "Copy Mangled Name", "Templates"),
    Command("copy_formula", "Copy Formula", "Templates"),
)
