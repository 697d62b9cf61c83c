"""What the user has chosen, and the file that keeps it."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

FORMAT_VERSION = 1


class Settings(NamedTuple):
    theme: str = "system"  # or "light", "dark"
    font_family: str = ""  # empty: the system's fixed-width font
    font_size: int = 10
    editor: str = ""  # the name of a known editor, or a command template; empty: the first one installed
    path_mappings: Mapping[str, str] = MappingProxyType({})  # a path or folder in logs, to the one on this machine
    checkouts: tuple[str, ...] = ()
    own_code: tuple[str, ...] = ()
    library_code: tuple[str, ...] = ()
    highlights: Mapping[str, str] = MappingProxyType({})  # pattern to colour name
    marks: Mapping[str, tuple[int, ...]] = MappingProxyType({})  # a log's path to its marked lines
    recent_files: tuple[str, ...] = ()
    layout: Mapping[str, str] = MappingProxyType({})  # Qt's saved geometry and splitter states, in base64
    wrap_lines: bool = False
    dim_prefixes: bool = True
    mask_exports: bool = False
    offered_default: bool = False


class SettingsStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.current = Settings()
        if path.exists():
            stored = json.loads(path.read_text(encoding="utf-8"))
            self.current = Settings(**{key: _frozen(stored[key]) for key in Settings._fields if key in stored})

    def change(self, **changes: Any) -> None:
        self.current = self.current._replace(**changes)
        stored = {"version": FORMAT_VERSION, **self.current._asdict()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(f".{os.getpid()}.tmp")
        draft.write_text(json.dumps(stored, indent=2, default=dict), encoding="utf-8")
        draft.replace(self.path)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(value) if isinstance(value, list) else value


def default_path() -> Path:
    from platformdirs import user_config_path

    return user_config_path("stackfold", appauthor=False, roaming=True) / "settings.json"
