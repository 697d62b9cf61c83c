"""Open a file at a line in the user's editor.

The path is always absolute, so it cannot be taken for an option, and it reaches the editor as an argument of its
own: nothing on the way splits or expands it.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from viewer.desktop.errors import DesktopError
from viewer.desktop.programs import find_program, start_detached
from viewer.desktop.source.reading import read_source


class Editor(NamedTuple):
    programs: tuple[str, ...]  # on the PATH, or where an installer puts them
    arguments: str


# The names are stored in the settings.
EDITORS = {
    "VS Code": Editor(
        (
            "code",
            "codium",
            "code-insiders",
            "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code",
            "$LOCALAPPDATA/Programs/Microsoft VS Code/Code.exe",
            "$PROGRAMFILES/Microsoft VS Code/Code.exe",
        ),
        "--goto {file}:{line}:{column}",
    ),
    "CLion": Editor(
        (
            "clion",
            "clion.sh",
            "clion64",
            "~/.local/share/JetBrains/Toolbox/scripts/clion",
            "/Applications/CLion.app/Contents/MacOS/clion",
            "~/Applications/CLion.app/Contents/MacOS/clion",
            "$LOCALAPPDATA/Programs/CLion/bin/clion64.exe",
        ),
        "--line {line} {file}",
    ),
    "Qt Creator": Editor(
        (
            "qtcreator",
            "~/Qt/Tools/QtCreator/bin/qtcreator",
            "~/Qt/Qt Creator.app/Contents/MacOS/Qt Creator",
            "C:/Qt/Tools/QtCreator/bin/qtcreator.exe",
        ),
        "-client {file}:{line}",
    ),
    "Sublime Text": Editor(
        (
            "subl",
            "/Applications/Sublime Text.app/Contents/SharedSupport/bin/subl",
            "$PROGRAMFILES/Sublime Text/subl.exe",
        ),
        "{file}:{line}:{column}",
    ),
    "Emacs": Editor(("runemacs", "emacs", "/Applications/Emacs.app/Contents/MacOS/Emacs"), "+{line}:{column} {file}"),
    "Neovim": Editor(("nvim",), "+{line} {file}"),
    "Vim": Editor(("gvim", "mvim", "/Applications/MacVim.app/Contents/bin/mvim", "vim", "vi"), "+{line} {file}"),
}

_TERMINAL_EDITORS = {"hx", "kak", "micro", "nano", "nvim", "vi", "vim"}
# Only terminals that run their arguments as they are; others join them into a line for a shell.
_TERMINALS = {
    "xdg-terminal-exec": (),
    "kitty": (),
    "alacritty": ("-e",),
    "wezterm": ("start", "--"),
    "ptyxis": ("--",),
    "gnome-terminal": ("--",),
    "konsole": ("-e",),
    "xfce4-terminal": ("-x",),
    "mate-terminal": ("-x",),
    "foot": (),
    "xterm": ("-e",),
}
_SHELLS = {"sh", "bash", "dash", "zsh", "fish", "ksh", "csh", "tcsh", "cmd", "powershell", "pwsh", "ssh", "wsl"}
_SYSTEM_OPENERS = {"open", "xdg-open", "gio", "kde-open", "kde-open5", "gnome-open", "exo-open", "explorer", "start"}
_PLACEHOLDER = re.compile(r"\{(file|line|column)\}")


def installed_editors() -> list[str]:
    return [name for name, editor in EDITORS.items() if _first_installed(editor.programs)]


def open_in_editor(choice: str, path: str, line: int, column: int = 1) -> None:
    """`choice` is `Settings.editor`."""
    read_source(path)  # what is not safe to read is not safe to hand on
    values = {"file": path, "line": str(max(line, 1)), "column": str(max(column, 1))}
    program, *words = _editor_words(choice.strip())
    command = [program, *(_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in words)]
    in_terminal = _needs_terminal(program, words)
    if in_terminal and sys.platform != "win32":
        command = _terminal() + command
    start_detached(command, new_console=in_terminal)


def template_words(template: str) -> list[str]:
    """Split a command template, or say what is wrong with it. Without `{file}` the file goes last."""
    try:
        words = shlex.split(template.replace("\\", "\\\\") if sys.platform == "win32" else template)
    except ValueError:
        raise DesktopError("The editor command has a quote that is not closed.") from None
    if not words or _PLACEHOLDER.search(words[0]):
        raise DesktopError("The editor command must start with a program.")
    if "{file}" not in template:
        words.append("{file}")
    if any("{file}" in word and len(word.split()) > 1 for word in words):
        raise DesktopError("{file} cannot be inside a quoted command, where a file’s name could run as code.")
    for name in map(_program_name, words):
        if name in _SHELLS or (name in _SYSTEM_OPENERS and name == _program_name(words[0])):
            raise DesktopError(f"Paths from a log are not handed to {name}, which could run them. Name the editor.")
    return words


def _editor_words(choice: str) -> list[str]:
    choice = choice or next(iter(installed_editors()), "")
    if not choice:
        raise DesktopError("No known editor is installed. Enter your editor’s command in Settings.")
    if choice in EDITORS:
        programs, words = EDITORS[choice].programs, EDITORS[choice].arguments.split()
    else:
        choice, *words = template_words(choice)
        programs = (choice,)
    program = _first_installed(programs)
    if program is None:
        raise DesktopError(f"{choice} was not found. Choose another editor in Settings.")
    return [program, *words]


def _first_installed(programs: Iterable[str]) -> str | None:
    found = (find_program(os.path.expandvars(program)) for program in programs)
    # Windows runs batch files, such as code.cmd, through its shell.
    return next((path for path in found if path and Path(path).suffix.lower() not in (".bat", ".cmd")), None)


def _needs_terminal(program: str, arguments: list[str]) -> bool:
    name = _program_name(program)
    if name.startswith("emacs"):
        return os.path.realpath(program).endswith("-nox") or not {"-nw", "-t"}.isdisjoint(arguments)
    return name in _TERMINAL_EDITORS


def _terminal() -> list[str]:
    preferred = _program_name(os.environ.get("TERMINAL", ""))
    for name in sorted(_TERMINALS, key=lambda name: name != preferred):
        if program := find_program(name):
            return [program, *_TERMINALS[name]]
    raise DesktopError("No known terminal is installed. In Settings, put yours in front of the editor’s command.")


def _program_name(path: str) -> str:
    return PureWindowsPath(path).name.lower().removesuffix(".exe")
