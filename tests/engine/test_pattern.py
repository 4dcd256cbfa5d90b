import pytest

from engine import Pattern
from engine.errors import LifeError, PatternTooLarge
from tests.support.naive import cells_from, live_cells


@pytest.mark.parametrize("far", [7, 10**18])
def test_cells_in_any_order_are_sorted_and_measured_from_their_corner(far):
    pattern = Pattern.from_cells([(far, far), (-2, 3), (far, 3), (-2, 3)])
    assert pattern.cells().tolist() == [[0, 0], [far + 2, 0], [far + 2, far - 3]]
    assert (pattern.x, pattern.y, pattern.width, pattern.height, pattern.population) == (-2, 3, far + 3, far - 2, 3)


@pytest.mark.parametrize(
    ("orientation", "rows"),
    [(1, ("OOO", "..O")), (2, ("O..", "OOO")), (4, ("OO", "O.", "O.")), (5, ("OO", ".O", ".O"))],
)
def test_an_orientation_swaps_the_axes_before_it_mirrors(orientation, rows):
    hook = Pattern.from_cells(list(cells_from("OOO", "O..")))
    assert live_cells(hook.oriented(orientation)) == cells_from(*rows)


def test_cells_that_cannot_be_held_are_refused():
    with pytest.raises(PatternTooLarge):
        Pattern.from_cells([(2 * 10**18, 0)])
    with pytest.raises(LifeError, match="pairs"):
        Pattern.from_cells([(10**30, 0)])
