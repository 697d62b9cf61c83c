"""Rewrite docs/keys.md from the command table. A test checks that the two agree."""

from pathlib import Path

from viewer.ui.commands.reference import keys_by_menu

PAGE = Path(__file__).parent.parent / "docs" / "keys.md"

_INTRODUCTION = """\
# Keys

F1 shows this list in the window. A key goes to the pane that has the focus, or else to the first pane that has a use
for it; while you type in a text field, letters stay in the field. On macOS, Ctrl is Command.

In the tree, the arrow keys move and open rows, and Enter or a double-click opens a frame in your editor. In the log,
the arrows, Page Up, Page Down, Home and End move the caret, Shift extends the selection, and Escape closes a bar. In a
formula or its diagram, the arrows, Home and End walk the parts.
"""


def page_text() -> str:
    sections = [_INTRODUCTION]
    for menu, commands in keys_by_menu().items():
        rows = (f"| {title} | {' '.join(f'`{key}`' for key in keys)} |\n" for title, keys in commands)
        sections.append(f"## {menu}\n\n| command | keys |\n| --- | --- |\n{''.join(rows)}")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8")
