"""The jobs that analyse and draw a saved pattern, and what the library keeps of them."""

from functools import partial
from typing import Any

from common.errors import body_of
from engine import LifeError
from jobs import queue, registry
from jobs.models import Job
from jobs.work import Outcome, Work, is_servers_fault, name_of
from patterns.computing import work
from patterns.models import SUBJECT_PREFIX, Kind, PatternFile, Phase, SavedPattern
from patterns.pictures import Behaviour

KEPT_FILES: dict[str, Work] = {"png": work.png, "gif": work.gif, "population": work.population}


def register_work() -> None:
    registry.register(work.describe, work.evolve, work.identify, work.recognise, work.convert, source_of=source_of)
    registry.register(work.study, source_of=source_of, on_finish=finish_analysis)
    for role, make in KEPT_FILES.items():
        registry.register(make, source_of=source_of, on_finish=partial(keep_file, role))
    registry.preload("patterns.computing.rehearsal")


def source_of(subject: str) -> bytes | None:
    return PatternFile.cells_of(int(subject.removeprefix(SUBJECT_PREFIX)))


def lock_pattern(job: Job) -> SavedPattern | None:
    return SavedPattern.objects.select_for_update().filter(pk=job.subject.removeprefix(SUBJECT_PREFIX)).first()


def queue_analysis(pattern: SavedPattern, *, in_bulk: bool = False) -> Job:
    """Call this in the transaction that saves the pattern, so that no crash can leave one without the other."""
    asker, priority = (
        ("import", Job.Priority.BULK) if in_bulk else (f"uploads:{pattern.owner_id}", Job.Priority.BACKGROUND)
    )
    return queue.enqueue(work.study, subject=pattern.subject, asker=asker, priority=priority)


def resume_analyses() -> None:
    """Queue again those that the server has failed to do."""
    queued = Job.objects.filter(work=name_of(work.study), state__in=Job.UNFINISHED)
    subjects = set(queued.values_list("subject", flat=True))
    for pattern in list(SavedPattern.objects.filter(kind="").only("owner")):
        if pattern.subject not in subjects:
            queue_analysis(pattern, in_bulk=pattern.owner_id is None)


def finish_analysis(job: Job, outcome: Outcome | LifeError) -> None:
    if isinstance(outcome, LifeError) and is_servers_fault(body_of(outcome)):
        return  # `resume_analyses` will try again
    if (pattern := lock_pattern(job)) and not pattern.kind:
        refusal = {"identity": {"kind": Kind.UNDETERMINED, "summary": str(outcome)}, "phases": []}
        keep_study(pattern, outcome if isinstance(outcome, dict) else refusal)
        queue_pictures(pattern, in_bulk=job.priority == Job.Priority.BULK)


def classify(pattern: SavedPattern, identity: dict[str, Any]) -> None:
    pattern.identity = identity
    pattern.period = identity.get("period")
    for name in ("kind", "speed", "apgcode", "fingerprint"):
        value = identity.get(name) or ""
        setattr(pattern, name, value if len(value) <= SavedPattern._meta.get_field(name).max_length else "")  # type: ignore[union-attr, operator]


def keep_study(pattern: SavedPattern, study: dict[str, Any]) -> None:
    classify(pattern, study["identity"])
    pattern.save()
    Phase.objects.bulk_create(Phase(pattern=pattern, shape=shape) for shape in study["phases"])


def file_arguments(pattern: SavedPattern) -> dict[str, Any]:
    return {"identity": {key: pattern.identity[key] for key in Behaviour._fields if key in pattern.identity}}


def queue_pictures(pattern: SavedPattern, *, in_bulk: bool) -> None:
    """An import's GIFs wait until someone asks, since thousands of them would fill the disk unseen."""
    arguments = file_arguments(pattern)
    for role in ("png",) if in_bulk else ("png", "gif"):
        queue.enqueue(
            KEPT_FILES[role], arguments=arguments, subject=pattern.subject, asker=role, priority=Job.Priority.BULK
        )


def keep_file(role: str, job: Job, outcome: Outcome | LifeError) -> None:
    if isinstance(outcome, bytes) and (pattern := lock_pattern(job)):
        PatternFile.objects.get_or_create(pattern=pattern, role=role, defaults={"data": outcome})
