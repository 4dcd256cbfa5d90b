"""What a room accepts. docs/limits.md states these for users."""

from common.errors import Refusal

MAX_COORDINATE = 2**50  # with room to add a size and stay exact in JavaScript
MAX_GENERATION = 2**53 - 1  # the largest whole number that JavaScript holds exactly
MAX_SPEED = 2**40
MAX_PAINT_CELLS = 50_000
MAX_PATCH_CELLS = 14_000  # about what a step frame holds; a larger edit is stored as layers
MAX_EDIT_NODES = 2**19  # of the quadtree that an edit adds, which bounds its time and memory
COMMAND_SECONDS = 4.0
COMMAND_BYTES = 250 * 2**20  # that reading a command's pattern may take
MAX_CRASHES = 3  # of a worker, before the command that was under way is refused
MAX_BATCH = 256
MAX_BUDGET_CELLS, MAX_BUDGET_SECONDS = 1_000_000, 86_400

HISTORY_ENTRIES = 10_000
HISTORY_BYTES = 64 * 2**20
MAX_MARKS = 500
MAX_COPIES = 10_000  # that Find lists
MAX_SNAPSHOTS = 50
MAX_ROOMS_PER_PERSON = 200
MAX_NAME_LENGTH = 80
MAX_RULE_LENGTH = 4 * 2**20  # a rule may be the text of a .rule file

MAX_MESSAGE_BYTES = 2**20
MAX_SOCKET_RLE_BYTES = 900_000  # leaves room for JSON's escapes within one message
MAX_SOCKET_RLE_CELLS = 1_000_000
# A stamp, an export or a copy of a board. Redis drops a subscriber that is 32 MiB behind, and base64 adds a third.
MAX_TRANSFER_BYTES = 14 * 2**20
MAX_VIEW_SIDE = 4096
MAX_SOCKETS_PER_PERSON = 20
MAX_EMBEDS = 2000  # of one room in one web process; they have no person to count against
MESSAGES_PER_SECOND, MESSAGE_BURST = 200, 1000
COMMANDS_PER_SECOND, COMMAND_BURST = 200, 1000

MAX_CHAT_LENGTH = 500
CHAT_HISTORY = 100
REMARKS_PER_SECOND, REMARK_BURST = 1, 10  # chat and pings

CROWD = 200  # viewers, past which those who give no commands are spectators; and the most in a process who are not
CROWD_REMARK_SECONDS = 5  # that a remark counts for, against its author's rate
CROWD_CHAT_PER_SECOND, CROWD_CHAT_BURST = 4, 20  # of a whole crowd, its owner aside
CROWD_PINGS_PER_SECOND, CROWD_PING_BURST = 1, 8


def too_large_to_transfer() -> Refusal:
    return Refusal(
        "pattern_too_large",
        f"That is more than the {MAX_TRANSFER_BYTES >> 20} MiB that a room can take or give at once. "
        "Use a part of it, or macrocell (.mc).",
    )


def transferable(data: bytes) -> bytes:
    """The data, unless it is too large to pass between a web process and a worker."""
    if len(data) > MAX_TRANSFER_BYTES:
        raise too_large_to_transfer()
    return data
