"""Whole lines or words of other seeds reach further into a parser than changed bytes do."""

import re


class Splicer:
    def __init__(self, target):
        self.seeds = [seed for seed in target.seeds() if seed]
        self._piece = re.compile(target.PIECE)
        self._donors = [self._piece.findall(seed) for seed in self.seeds]

    def splice(self, text, chance):
        pieces = self._piece.findall(text)
        for _ in range(chance.randint(1, 3)):
            donor = chance.choice((pieces, chance.choice(self._donors)))
            start, source = chance.randint(0, len(pieces)), chance.randint(0, len(donor))
            pieces[start : start + chance.choice((0, 1, 1, 4))] = donor[source : source + chance.choice((0, 1, 1, 8))]
        return "".join(pieces)
