import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Work for a job process. This row is the truth; the task queue only says that there is something to look at."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Priority(models.IntegerChoices):
        BLOCKING = -1  # a request cannot be answered without it
        AWAITED = 0
        BACKGROUND = 1
        BULK = 2
        IDLE = 3  # it has no end of its own, so it gets only what all other work leaves

    UNFINISHED = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.AWAITED)
    created = models.DateTimeField(default=timezone.now)
    touched = models.DateTimeField(default=timezone.now)  # by its runner, or when it finished
    attempts = models.PositiveSmallIntegerField(default=0)
    spent = models.FloatField(default=0)  # the longest that it ran, in seconds, before it had to make way
    progress = models.FloatField(default=0)
    asker = models.CharField(max_length=80)  # whose share of the job processes it uses
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    subject = models.CharField(max_length=40, blank=True, db_index=True)  # what it is about, in its app's own words

    work = models.CharField(max_length=64)  # a name in jobs.registry
    arguments = models.JSONField(default=dict)
    error = models.JSONField(null=True, blank=True)
    # These hold only the end of a large file: see jobs.payloads.
    source = models.BinaryField(null=True, blank=True)  # null until it has all arrived, and again at the end
    output = models.BinaryField(null=True, blank=True)
    output_is_json = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["state", "priority", "created"], name="jobs_in_order")]

    def __str__(self) -> str:
        return f"{self.work} {self.id}"


class Piece(models.Model):
    """A part of a job's source or output. It has no foreign key, so that deleting a job is always a small write."""

    SOURCE = 0

    job_id = models.UUIDField(db_index=True)
    attempt = models.PositiveSmallIntegerField()  # the one whose output this is, or SOURCE
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Piece of {self.job_id}"
