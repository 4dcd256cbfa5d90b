"""The jobs that analyse and draw a saved pattern, and what the library keeps of them."""

from functools import partial
from typing import Any

from django.db.models import QuerySet

from common.errors import body_of
from engine import LifeError
from engine.pictures.animation import Behaviour
from jobs import queue, registry
from jobs.models import Job
from jobs.work import Outcome, Work, is_servers_fault, name_of
from patterns.computing import work
from patterns.models import SUBJECT_PREFIX, Kind, PatternFile, Phase, SavedPattern
from patterns.parts import keep_parts

KEPT_FILES: dict[str, Work] = {"png": work.png, "gif": work.gif, "population": work.population, "setup": work.setup}
VERDICTS = ("identity", "identity_on_grid")
FIRST_LOOK = {"seconds": 1}  # at each pattern of an import, so that a few hard ones do not hold up all the others


def register_work() -> None:
    registry.register(work.describe, work.evolve, work.identify, work.recognise, work.convert, source_of=source_of)
    registry.register(work.definitions, work.forms, work.series, work.series_csv)
    registry.register(work.picture, source_of=source_of)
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
    # On a grid a hurried verdict could be another kind, and not just undetermined.
    arguments = FIRST_LOOK if in_bulk and not pattern.kind and not pattern.grid else {}
    return queue.enqueue(work.study, arguments=arguments, subject=pattern.subject, asker=asker, priority=priority)


def unfinished_analyses() -> QuerySet[Job]:
    return Job.objects.filter(work=name_of(work.study), state__in=Job.UNFINISHED)


def resume_analyses() -> None:
    """Queue again those that the server has failed to do and, once all have a kind, those that are outdated."""
    subjects = set(unfinished_analyses().values_list("subject", flat=True))
    patterns = SavedPattern.objects.only("owner", "kind", "grid", "is_outdated").order_by("id")
    due = list(patterns.filter(kind=""))
    if not any(pattern.subject in subjects for pattern in due):
        due += patterns.filter(is_outdated=True).exclude(kind="")
    for pattern in due:
        if pattern.subject not in subjects:
            queue_analysis(pattern, in_bulk=pattern.owner_id is None or pattern.is_outdated)


def finish_analysis(job: Job, outcome: Outcome | LifeError) -> None:
    if isinstance(outcome, LifeError) and is_servers_fault(body_of(outcome)):
        return  # `resume_analyses` will try again
    if not (pattern := lock_pattern(job)):
        return
    if not pattern.kind:
        refusal = {"identity": {"kind": Kind.UNDETERMINED, "summary": str(outcome)}, "phases": []}
        keep_study(pattern, outcome if isinstance(outcome, dict) else refusal, is_hurried=job.arguments == FIRST_LOOK)
        queue_pictures(pattern, in_bulk=job.priority == Job.Priority.BULK)
        if job.priority == Job.Priority.BULK and not unfinished_analyses().filter(priority=job.priority).exists():
            resume_analyses()
    elif pattern.is_outdated:
        update_study(pattern, outcome if isinstance(outcome, dict) else {"phases": []})


def classify(pattern: SavedPattern, study: dict[str, Any]) -> None:
    pattern.identity, pattern.identity_on_grid = study["identity"], study.get("identity_on_grid", {})
    pattern.period = pattern.behaviour.get("period")
    pattern.other_period = other_period(pattern.behaviour)
    sources = {"kind": pattern.behaviour, "speed": pattern.behaviour}
    for name in ("kind", "speed", "apgcode", "fingerprint"):
        value = sources.get(name, pattern.identity).get(name) or ""
        setattr(pattern, name, value if len(value) <= SavedPattern._meta.get_field(name).max_length else "")  # type: ignore[union-attr, operator]


def other_period(behaviour: dict[str, Any]) -> int | None:
    """What else a search for a period should find it by. Nearly all that settles ends in period 1 or 2."""
    stream, final = behaviour.get("stream_period"), behaviour.get("final_period") or 0
    return final if final > 2 else None if stream == behaviour.get("period") else stream


def keep_study(pattern: SavedPattern, study: dict[str, Any], *, is_hurried: bool = False) -> None:
    classify(pattern, study)
    pattern.is_outdated = is_hurried and pattern.kind == Kind.UNDETERMINED
    keep_keys(pattern, study)


def update_study(pattern: SavedPattern, study: dict[str, Any]) -> None:
    arguments = file_arguments(pattern)
    classify(pattern, {name: better(getattr(pattern, name), study.get(name)) for name in VERDICTS})
    if file_arguments(pattern) != arguments:
        pattern.files.filter(role__in=KEPT_FILES.keys() - {PatternFile.SETUP}).delete()  # made for the earlier verdict
    pattern.is_outdated = False
    keep_keys(pattern, study)


def better(old: dict[str, Any], new: dict[str, Any] | None) -> dict[str, Any]:
    """A verdict is not given up for another, since a second try on a busier server might run out of time."""
    if not (old and new):
        return old or new or {}
    if old["kind"] == Kind.UNDETERMINED:
        were_cut_short = all(each.get("summary", "").startswith("undetermined after") for each in (old, new))
        return new if new.get("growth") or new["kind"] != Kind.UNDETERMINED or were_cut_short else old
    return new if new["kind"] == old["kind"] else old


def keep_keys(pattern: SavedPattern, study: dict[str, Any]) -> None:
    """Save the pattern, and what searches find it by."""
    pattern.save()
    known = set(pattern.phases.values_list("shape", flat=True))
    Phase.objects.bulk_create(Phase(pattern=pattern, shape=shape) for shape in study["phases"] if shape not in known)
    if "pieces" in study:
        keep_parts(pattern, study)


def file_arguments(pattern: SavedPattern) -> dict[str, Any]:
    behaviour = pattern.behaviour
    return {"identity": {key: behaviour[key] for key in Behaviour._fields if key in behaviour}}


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
