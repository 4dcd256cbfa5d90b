"""How a number of generations is cut into jumps."""

from engine.hashlife.recursion import LEAF_GENERATIONS

_LEAST_PATIENCE = 0.1  # seconds


class Pacer:
    """Long jumps are where HashLife wins, but a jump shows nothing until it ends, and it must fit in memory.

    So under a time budget, or once memory has run out, jumps keep to a stride, which doubles while they are quick.
    """

    def __init__(self) -> None:
        self._age = 0
        self._stride = LEAF_GENERATIONS
        self._spent = 0.0  # seconds, since a jump last ended

    def keep_parity(self, generation: int) -> None:
        """Lay the grid in time on even generations, for a rule whose long jumps can start at no others."""
        self._age += (self._age ^ generation) & 1

    def next_jump(self, left: int, *, is_careful: bool) -> int:
        if left <= LEAF_GENERATIONS:
            return left
        longest = 1 << left.bit_length() - 1
        if is_careful:
            longest = min(longest, self._stride)
        if longest == left or not self._age:
            return longest
        # A remembered result is of use only at the same phase, so uneven requests keep to one grid in time.
        return -self._age % LEAF_GENERATIONS or min(longest, self._age & -self._age)

    def note_work(self, jump: int, seconds: float, budget: float, *, is_done: bool) -> None:
        self._spent += seconds
        patience = max(budget, _LEAST_PATIENCE)
        if is_done:
            if jump == self._stride and self._spent < patience:
                self._stride *= 2
            self._age, self._spent = self._age + jump, 0.0
        elif self._spent > 4 * patience:
            self.start_small()

    def start_small(self) -> None:
        self._stride, self._spent = LEAF_GENERATIONS, 0.0
