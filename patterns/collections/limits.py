"""What collections may hold. docs/limits.md states these."""

MAX_PATTERNS = 500  # in one collection
MAX_MEGABYTES = 64  # of their files together, since one job makes the zip
MAX_NOTE = 1000
GUEST_COLLECTIONS = 50
ACCOUNT_COLLECTIONS = 200  # which is one page of the API
