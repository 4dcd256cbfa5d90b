"""What a challenge accepts. docs/limits.md states these for users."""

CHECK_SECONDS = 5.0
MAX_GENERATIONS = 10**12
MAX_COORDINATE = 10**6
MAX_DRAWN_CELLS = 10_000
MAX_BRIEF_LENGTH = 1000
MAX_CHALLENGES_PER_PERSON = 200
MAX_PUPILS = 200  # of a teacher's challenge, since its wall wakes all their rooms
