"""The work that this deployment can do. An app registers its own in `AppConfig.ready`."""

from collections.abc import Callable
from typing import NamedTuple

from engine import LifeError
from jobs.models import Job
from jobs.work import Outcome, Work, name_of


class Registration(NamedTuple):
    work: Work
    source_of: Callable[[str], bytes | None] | None
    on_finish: Callable[[Job, Outcome | LifeError], None] | None


registered: dict[str, Registration] = {}
preloaded: list[str] = []  # modules that the fork server imports, so that no job has to


def register(
    *works: Work,
    source_of: Callable[[str], bytes | None] | None = None,
    on_finish: Callable[[Job, Outcome | LifeError], None] | None = None,
) -> None:
    """Let these functions be run as jobs. Both hooks concern only jobs that have a subject.

    `source_of(subject)` gives the source as the job starts, or None if the subject is gone.
    `on_finish(job, outcome)` takes over the outcome. It is called once, in the transaction that ends the job.
    """
    for work in works:
        registered[name_of(work)] = Registration(work, source_of, on_finish)
        preload(work.__module__)


def preload(module: str) -> None:
    if module not in preloaded:
        preloaded.append(module)
