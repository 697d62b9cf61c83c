"""Prints each figure beside its peer and its target."""

from typing import NamedTuple


class Peer(NamedTuple):
    name: str
    seconds: float


class Report:
    def __init__(self, huge: bool = False) -> None:
        self.huge = huge  # whether to measure the 10 GiB log too
        self._missed: list[str] = []
        self._targets = 0

    def heading(self, text: str) -> None:
        print(f"\n{text}", flush=True)

    def note(self, text: str) -> None:
        print(f"  {text}", flush=True)

    def time(
        self,
        name: str,
        seconds: float,
        peer: Peer | None = None,
        *,
        times: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """The target is either so many `times` the peer, or `at_most` so many seconds."""
        beside = f"{seconds / peer.seconds:.2f} × {peer.name} ({_duration(peer.seconds)})" if peer else ""
        if peer and times:
            self._row(name, _duration(seconds), beside, f"≤ {times:g} ×", seconds <= times * peer.seconds)
        elif at_most:
            self._row(name, _duration(seconds), beside, f"≤ {_duration(at_most)}", seconds <= at_most)
        else:
            self._row(name, _duration(seconds), beside)

    def figure(
        self, name: str, value: float, unit: str, *, at_most: float | None = None, at_least: float | None = None
    ) -> None:
        shown = f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"
        if at_most is not None:
            self._row(name, shown, "", f"≤ {at_most:,g} {unit}", value <= at_most)
        elif at_least is not None:
            self._row(name, shown, "", f"≥ {at_least:,g} {unit}", value >= at_least)
        else:
            self._row(name, shown, "")

    def summarize(self) -> None:
        self.heading(f"{self._targets - len(self._missed)} of {self._targets} targets met")
        for name in self._missed:
            self.note(f"missed: {name}")

    def _row(self, name: str, value: str, beside: str, target: str = "", met: bool = True) -> None:
        if target:
            self._targets += 1
            self._missed += [] if met else [name]
            target = f"{target:<12} {'ok' if met else 'MISSED'}"
        self.note(f"{name:<52} {value:>14}  {beside:<34} {target}".rstrip())


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
