"""Imported by the fork server alone, so that every job process starts out niced and with the engine loaded."""

import os
import signal
from importlib import import_module

NICENESS = 3  # slight, or short jobs would starve on a busy machine; long ones give way further


def warm_up() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads' buffers would count against a job's memory
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    # The fork server ends with its parent, but does not look until this returns, and compiling can take a minute.
    parent = os.getppid()
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(0))
    signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
    try:
        import_module("engine.warm").warm_up()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        os.nice(NICENESS)


warm_up()
