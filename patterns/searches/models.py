"""A search and its census. Its shards are rows of the jobs' table, and have none of their own."""

import hashlib
from datetime import datetime
from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from engine.soups import Census, Soups
from engine.soups.census import Find as Entry
from engine.soups.seeds import LONGEST_SEED
from jobs.models import Job
from patterns.searches import limits
from patterns.sharing import Viewer, Visibility, new_slug, owned_by

SUBJECT_PREFIX = "search:"


class SearchQuerySet(models.QuerySet["Search"]):
    def public(self) -> Self:
        return self.filter(visibility=Visibility.PUBLIC)

    def findable_by(self, user: Viewer) -> Self:
        return self.filter(Q(visibility=Visibility.PUBLIC) | owned_by(user))

    def visible_to(self, user: Viewer) -> Self:
        """What someone may open, given its slug. Never list these: that would give unlisted slugs away."""
        return self.filter(~Q(visibility=Visibility.PRIVATE) | owned_by(user))

    def unfinished(self) -> Self:
        return self.filter(state__in=Job.UNFINISHED)

    def brief(self) -> Self:
        """Without the one field that can be long."""
        return self.defer("undetermined")


class Search(models.Model):
    """While it is unfinished, each soup below `handed_out` is either counted here or in exactly one unfinished job."""

    class Stop(models.TextChoices):
        """Why no more soups are handed out, although more were asked for."""

        EXPLOSIVE = "explosive"
        CENSUS_FULL = "census_full"
        OUT_OF_TIME = "out_of_time"

    slug = models.SlugField(unique=True, default=new_slug, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="searches")
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.PUBLIC)
    created = models.DateTimeField(default=timezone.now)

    # What was asked for
    rule = models.CharField(max_length=limits.MAX_RULE, db_index=True)  # its canonical spelling, which is also its key
    symmetry = models.CharField(max_length=8)
    seed = models.CharField(max_length=LONGEST_SEED, blank=True)
    soups = models.PositiveIntegerField()

    # How far it has come
    state = models.CharField(max_length=9, choices=Job.State, default=Job.State.QUEUED, db_index=True)
    stopped = models.CharField(max_length=16, choices=Stop, blank=True)
    error = models.JSONField(null=True, blank=True)
    handed_out = models.PositiveIntegerField(default=0)
    soups_done = models.PositiveIntegerField(default=0)
    spent = models.FloatField(default=0)  # seconds, in all its shards together
    setbacks = models.PositiveSmallIntegerField(default=0)  # shards in a row that the server failed to do
    started = models.DateTimeField(null=True, blank=True)  # when its first soup was run
    updated = models.DateTimeField(default=timezone.now)  # when it last counted a shard, or ended

    # Its census, but for the finds
    longest = models.JSONField(default=list, blank=True)
    undetermined = models.JSONField(default=list, blank=True)
    undetermined_count = models.PositiveIntegerField(default=0)
    census_bytes = models.PositiveIntegerField(default=0)

    objects = SearchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "searches"
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"{self.soups:,} soups of {self.rule}"

    def get_absolute_url(self) -> str:
        return f"/s/{self.slug}"

    @cached_property
    def series(self) -> Soups:
        """The soups that it takes the first of."""
        return Soups.parse(self.rule, self.symmetry, self.seed)

    @property
    def is_unfinished(self) -> bool:
        return self.state in Job.UNFINISHED

    @property
    def subject(self) -> str:
        """What its jobs know it by."""
        return f"{SUBJECT_PREFIX}{self.pk}"

    @property
    def shards(self) -> models.QuerySet[Job]:
        """Those that are still to be counted."""
        return Job.objects.filter(subject=self.subject, state__in=Job.UNFINISHED)

    @property
    def rate(self) -> float | None:
        """Soups a second by the clock, on all workers together."""
        seconds = (self.updated - self.started).total_seconds() if self.started else 0
        return self.soups_done / seconds if seconds > 0 else None

    @property
    def expires(self) -> datetime | None:
        is_kept = self.is_unfinished or (self.visibility == Visibility.PUBLIC and not self.owner.is_guest)
        return None if is_kept else self.updated + limits.KEPT_FOR

    def census(self, finds: "models.QuerySet[Find]") -> Census:
        """As the engine has it, with these of its finds."""
        entries = [Entry(**row) for row in finds.values("apgcode", "name", "count", "samples")]
        return Census(soups=self.soups_done, census=entries, longest=self.longest, undetermined=self.undetermined)


class Find(models.Model):
    """An object that a search has met. Each has a row, so that counting a shard writes only what that shard found."""

    class Kind(models.IntegerChoices):
        """From the most to the least remarkable."""

        SPACESHIP = 0, "spaceship"
        OSCILLATOR = 1, "oscillator"
        STILL_LIFE = 2, "still life"

    KINDS = {"xq": Kind.SPACESHIP, "xp": Kind.OSCILLATOR, "xs": Kind.STILL_LIFE}

    search = models.ForeignKey(Search, models.CASCADE, related_name="finds", db_index=False)
    key = models.CharField(max_length=32)  # an apgcode may be too long for an index
    kind = models.PositiveSmallIntegerField(choices=Kind)
    size = models.PositiveIntegerField()  # the number in its apgcode: a still life's cells, or else the period
    count = models.PositiveBigIntegerField()
    name = models.TextField()
    samples = models.JSONField()
    apgcode = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["search", "key"], name="one_find_an_object")]

    def __str__(self) -> str:
        return self.apgcode

    @classmethod
    def of(cls, search: Search, entry: Entry) -> Self:
        code = entry["apgcode"]
        size = int(code[2:].partition("_")[0])
        return cls(search=search, key=cls.key_of(code), kind=cls.KINDS[code[:2]], size=size, **entry)

    @staticmethod
    def key_of(apgcode: str) -> str:
        return hashlib.sha256(apgcode.encode()).hexdigest()[:32]
