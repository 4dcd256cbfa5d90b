"""How many connections a process can hold, and how many of those may be sockets."""

import sys

SELECT_LIMIT = 512  # sockets that select() takes on Windows, where Twisted has no other way to wait on asyncio's loop
OWN_SOCKETS = 32  # of those, the loop's own and the ones to Redis
OWN_FILES = 512  # for databases, jobs and uploads


def open_file_limit() -> int:
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if soft == resource.RLIM_INFINITY else soft


def most_connections() -> int:
    if sys.platform == "win32":
        return SELECT_LIMIT - OWN_SOCKETS
    files = open_file_limit()
    return files - min(OWN_FILES, files // 3)
