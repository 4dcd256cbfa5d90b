"""Large sources and outputs, which are written and deleted a piece at a time.

SQLite has one write lock, which every edit of a room needs, and it writes a whole row again to change any field of it.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet

from common.database import large_write
from jobs.models import Job, Piece

PIECE_BYTES = 2**19


def store(job: Job, attempt: int, data: bytes) -> bytes:
    """Write all but the last piece, and return that for the job's own row, whose update then completes the file."""
    _delete(Piece.objects.filter(job_id=job.pk, attempt=attempt))  # of a try that failed halfway
    *starts, last = range(0, len(data) or 1, PIECE_BYTES)
    for start in starts:
        with large_write(PIECE_BYTES):
            Piece.objects.create(job_id=job.pk, attempt=attempt, data=data[start : start + PIECE_BYTES])
    return data[last:]


def load(job: Job, attempt: int, last: bytes | memoryview) -> bytes:
    """Raises Job.DoesNotExist if the job has been deleted, since some pieces may then be gone."""
    pieces = list(Piece.objects.filter(job_id=job.pk, attempt=attempt).order_by("pk").values_list("data", flat=True))
    Job.objects.values("pk").get(pk=job.pk)
    return b"".join([*pieces, last])


def delete_unused() -> None:
    job = Job.objects.filter(pk=OuterRef("job_id"))
    is_used = Q(Exists(job.filter(state__in=Job.UNFINISHED))) | Q(
        Exists(job.filter(attempts=OuterRef("attempt"), state=Job.State.DONE))
    )
    _delete(Piece.objects.exclude(is_used))


def _delete(pieces: QuerySet[Piece]) -> None:
    for pk in list(pieces.values_list("pk", flat=True)):
        with large_write(PIECE_BYTES):
            Piece.objects.filter(pk=pk).delete()
