"""What the engine accepts. docs/limits.md gives the reasons."""

from engine.errors import PatternTooLarge

MIN_GRID_SIDE = 3
MAX_GRID_SIDE = 4096
MAX_BOARD_BYTES = 512 * 2**20  # of a board that is not held to those sides
MAX_BYTES = 32 * 2**20  # of a file, and again after gunzip: room for the RLE of any board
MAX_CELLS = MAX_GRID_SIDE**2  # held as a list; a macrocell's tree may hold any number
MAX_ARRAY_BYTES = 2**30  # of `Pattern.to_numpy`
MAX_COORDINATE = 10**18  # so that the difference of two coordinates fits in 64 bits
MAX_COMMENT_LINES = 100_000


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise PatternTooLarge(
            f"This pattern has more than {MAX_CELLS:,} live cells, too many to list. Use macrocell (.mc) for it."
        )


def check_coordinates(*coordinates: int) -> None:
    if any(abs(coordinate) > MAX_COORDINATE for coordinate in coordinates):
        raise PatternTooLarge("This pattern has a coordinate beyond 10^18. Only macrocell (.mc) reaches that far.")


def check_extent(side: int) -> None:
    check_coordinates(side // 2)
