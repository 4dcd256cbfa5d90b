"""Super: History with a second mark, live cells whose colour their children inherit, and labels that react to them."""

from engine.rule.marked.history import BOUNDARY, History
from engine.rule.programs import TreeProgram

_ON_DEATH = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}  # the other live states leave nothing
_ON_BIRTH = {4: 3, BOUNDARY: BOUNDARY, 8: 7}  # the other dead states take after the parents

_ALIVE = frozenset(range(1, 26, 2))
_TRAILLESS = frozenset(range(13, 26, 2))
_CHILDREN = {
    **{frozenset({state}): state for state in (9, 11, *_TRAILLESS)},
    **{frozenset({3, state}): state for state in _TRAILLESS},
    **{frozenset({7, state}): state for state in (9, 11)},
}
_LABELS = {16: (_ALIVE | {14}, 14), 18: ({22}, 22), 20: ({18}, 18), 22: ({20}, 20), 24: (_ALIVE | {14, 18}, 18)}
"""Each label that stays dead, with the neighbours that set it off and what it then becomes."""
_NOTICED = _ALIVE | {BOUNDARY, 14, 18, 20, 22}


class Super(History):
    program_class = TreeProgram
    named = {"LifeSuper": ("LifeSuper", "LifeHistory with colours that spread from parents to children.")}
    looks = [
        *History.looks,
        ("Second mark, alive", "#c77dff"),
        ("Second mark, dead", "#7a3fa8"),
        ("Alive, blue", "#38b6f5"),
        ("Blue trail", "#2a6f97"),
        ("Alive, green", "#3ecf8e"),
        ("Green trail", "#2d7a55"),
        ("Alive, no trail", "#a8b3c0"),
        ("Label, vanishing", "#f2704b"),
        ("Alive, coral", "#f58f7c"),
        ("Label that life erases", "#b8698c"),
        ("Alive, orange", "#f09a28"),
        ("Cycling label 1", "#c2a878"),
        ("Alive, cyan", "#22c9d6"),
        ("Cycling label 2", "#8f9fa8"),
        ("Alive, lime", "#9ccc3c"),
        ("Cycling label 3", "#c79aa6"),
        ("Alive, teal", "#16a596"),
        ("Label that life reveals", "#55555f"),
        ("Alive, rose", "#ec3d8a"),
    ]

    @staticmethod
    def _noticed(seen: frozenset[int], state: int) -> frozenset[int]:
        seen |= {state} & _NOTICED
        parents = seen & _ALIVE
        if len(parents) < 2 or parents in _CHILDREN:
            return seen
        # One mixture stands for all that give the same child, whichever parents are yet to come.
        return seen - parents | ({7, 13} if _child(parents) == 13 else {1})

    @staticmethod
    def _next(state: int, lives: bool, seen: frozenset[int]) -> int:
        if BOUNDARY in seen and (state in (7, 8) or state >= 13):
            return 0
        if state % 2:
            return state if lives and BOUNDARY not in seen else _ON_DEATH.get(state, 0)
        if lives:
            return _ON_BIRTH.get(state) or _child(seen & _ALIVE)
        if state in _LABELS and not seen.isdisjoint(_LABELS[state][0]):
            return _LABELS[state][1]
        return 0 if state == 14 else state


def _child(parents: frozenset[int]) -> int:
    return _CHILDREN.get(parents, 13 if parents and parents <= _TRAILLESS | {7} else 1)
