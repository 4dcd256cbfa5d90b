"""The library's tables. A pattern's row is kept narrow, since lists scan it; its files lie in another."""

from collections.abc import Iterable
from typing import Any, Self, cast

from django.conf import settings
from django.db import models, transaction
from django.db.models import Count, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver
from django.utils import timezone

import engine
from common import text
from engine.formats import LIGHT_BYTES, LIGHT_CELLS, read_if_light
from engine.rule import LIFE
from jobs.models import Job
from patterns import limits
from patterns.computing import work
from patterns.sharing import Shareable, ShareableQuerySet, Viewer, Visibility

GZIP_MAGIC = b"\x1f\x8b"
RULE_IN_FILTER = 40  # characters, which only tell people what the key after them stands for
SUBJECT_PREFIX = "pattern:"


class Category(models.TextChoices):
    """The shelves of the presets."""

    GUNS = "Guns", "Guns"
    OSCILLATORS = "Oscillators", "Oscillators"
    SPACESHIPS = "Spaceships", "Spaceships"
    STILL_LIFES = "Still lifes", "Still lifes"
    METHUSELAHS = "Methuselahs", "Methuselahs"
    PUFFERS = "Puffers", "Puffers"
    OTHER_RULES = "Other rules", "Other rules"  # and other grids


CLASSICS = [category for category in Category if category != Category.OTHER_RULES]


class Kind(models.TextChoices):
    STILL_LIFE = "still life", "Still life"
    OSCILLATOR = "oscillator"
    SPACESHIP = "spaceship"
    GUN = "gun"
    PUFFER = "puffer"
    DIES_OUT = "dies out", "Dies out"
    SETTLES = "settles"
    UNDETERMINED = "undetermined"


ORDERS = ("like_count", "name", "population")
BROAD_FILTERS = ("rule_key", "kind", "period")


class PatternQuerySet(ShareableQuerySet["SavedPattern"]):
    def same_object(self, *, shape: str, fingerprint: str, phases: Iterable[str]) -> Self:
        """Those that differ from an object only in position, orientation or phase. Each key includes the rule."""
        keys = {shape, fingerprint or shape, *phases}
        in_step = Phase.objects.filter(shape__in=keys).values("pattern")
        return self.filter(Q(shape__in=keys) | Q(fingerprint__in=keys) | Q(pk__in=in_step))


class SavedPattern(Shareable):
    discoverer = models.CharField(max_length=limits.MAX_NAME, blank=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="patterns"
    )  # presets and imports have none
    parent = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="forks")
    is_preset = models.BooleanField(default=False)
    category = models.CharField(max_length=16, choices=Category, blank=True)
    like_count = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    # What the file says
    digest = models.CharField(max_length=64, db_index=True)  # SHA-256 of the uploaded bytes
    source_bytes = models.PositiveIntegerField(default=0)
    rule = models.TextField()  # its spelling, or a table's name
    rule_key = models.CharField(max_length=limits.MAX_RULE_KEY)  # which tells apart two tables of one name
    width = models.BigIntegerField()
    height = models.BigIntegerField()
    population = models.BigIntegerField()
    grid = models.JSONField(null=True, blank=True)  # the finite one that it names, and its place there
    shape = models.CharField(max_length=64, db_index=True)  # the same in any position and orientation

    # What analysis finds; `kind` is blank until then. The first three are of `behaviour`.
    kind = models.CharField(max_length=16, choices=Kind, blank=True)
    period = models.BigIntegerField(null=True, blank=True)
    speed = models.CharField(max_length=80, blank=True)
    other_period = models.BigIntegerField(null=True, blank=True)  # of its stream, or of what it turns into
    apgcode = models.CharField(max_length=1280, blank=True)
    fingerprint = models.CharField(max_length=64, blank=True, db_index=True)  # the same in any phase, too

    tags = models.JSONField(default=list, blank=True)  # a list of strings
    description = models.TextField(max_length=limits.MAX_DESCRIPTION, blank=True)
    identity = models.JSONField(default=dict, blank=True)  # engine.Identity's fields: summary, census, dx, dy...
    identity_on_grid = models.JSONField(default=dict, blank=True)  # the same, for the grid that its file names
    is_outdated = models.BooleanField(default=False)  # analysed by a release that kept less, and to be done again

    objects = PatternQuerySet.as_manager()

    class Meta:
        verbose_name = "pattern"
        ordering = ("-id",)
        # Every order, alone and under every broad filter, so that no page needs a sort.
        indexes = [
            *(models.Index(fields=[order, "id", "width", "height"]) for order in ORDERS),
            *(models.Index(fields=[broad, order, "id"]) for broad in BROAD_FILTERS for order in ORDERS),
            *(models.Index(fields=[field, "id"]) for field in (*BROAD_FILTERS, "apgcode", "speed")),
            models.Index(fields=["other_period"], condition=Q(other_period__isnull=False), name="other_period"),
            models.Index(fields=["id"], condition=Q(is_preset=True), name="presets"),
            models.Index(fields=["id"], condition=Q(is_outdated=True), name="outdated"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        with transaction.atomic():
            super().save(**options)
            self.terms.all().delete()
            Term.objects.bulk_create(Term(pattern=self, text=term) for term in self.term_texts())

    def get_absolute_url(self) -> str:
        return f"/p/{self.slug}"

    @property
    def thumbnail_url(self) -> str:
        return f"/p/{self.slug}.png"

    @property
    def animation_url(self) -> str:
        return f"/p/{self.slug}.gif"

    @property
    def behaviour(self) -> dict[str, Any]:
        """What it is seen to do when it is played: on its own grid, if it has one."""
        return dict(self.identity_on_grid or self.identity)

    @property
    def summary(self) -> str:
        """Such as "glider, c/4 diagonal"; blank until analysed."""
        return str(self.behaviour.get("summary", ""))

    @property
    def source(self) -> bytes:
        """The bytes that were uploaded."""
        return bytes(self.files.get(role=PatternFile.SOURCE).data)

    @property
    def all_states(self) -> bool:
        """How to read its source. That matters only for a LifeHistory file, which is saved as Life if it is false."""
        return self.rule_key != LIFE.key

    @property
    def has_spelled_rule(self) -> bool:
        """Whether its rule's key is a spelling, as a table's is not."""
        return not self.rule_key.startswith("@")

    @property
    def rule_filter(self) -> str:
        """The value of the filter `rule` that lists the patterns of its rule."""
        return self.rule if self.has_spelled_rule else self.rule[:RULE_IN_FILTER] + self.rule_key

    @property
    def subject(self) -> str:
        """What its jobs know it by."""
        return f"{SUBJECT_PREFIX}{self.pk}"

    @property
    def jobs(self) -> models.QuerySet[Job]:
        return Job.objects.filter(subject=self.subject)

    def read(self) -> "engine.Pattern":
        """This takes seconds for a large pattern, so a web process uses `read_if_light` or a job."""
        return work.load(PatternFile.cells_of(self.pk) or self.source)

    def read_if_light(self) -> "engine.Pattern | None":
        """The pattern, if loading it and listing its cells take only milliseconds."""
        if self.source_bytes > LIGHT_BYTES or self.population > LIGHT_CELLS:
            return None
        if (source := self.source).startswith(GZIP_MAGIC):  # its size says nothing of its comments or its tree
            return None
        cells = PatternFile.cells_of(self.pk)
        if isinstance(cells, work.Parsed):
            return work.load(cells)
        return None if source.startswith(b"[M2]") else read_if_light(source)  # as release 0.1.0 answered for its own

    @property
    def is_fork(self) -> bool:
        """Whether it is a copy of its parent, rather than a changed version."""
        return self.parent is not None and self.parent.digest == self.digest

    def linked_parent(self, user: Viewer) -> "SavedPattern | None":
        """Its parent, if this person may have the address: a public pattern does not publish an unlisted link."""
        parent = self.parent
        if not parent or parent.is_closed_to(user):
            return None
        would_publish = self.visibility == Visibility.PUBLIC and not parent.is_listed
        return None if would_publish and not (self.is_owned_by(user) or parent.is_owned_by(user)) else parent

    def credited_parent(self, user: Viewer) -> "SavedPattern | None":
        """Its parent, if that may be named.

        A fork names an unlisted one even where it may not link to it, unless that would publish words past staff.
        """
        if self.parent and self.is_fork and not self.parent.is_closed_to(user) and not settings.APPROVAL:
            return self.parent
        return self.linked_parent(user)

    def term_texts(self) -> list[str]:
        found = (self.identity.get(field) or "" for field in ("name", "variety"))
        said = [self.name, self.discoverer, *self.tags, self.kind, *found, self.apgcode]
        words = text.words(" ".join([*said, self.description]))[: Term.MOST_WORDS]
        return [*words, *map(Term.for_tag, self.tags), Term.for_name(self.name)]


@receiver(pre_delete, sender=SavedPattern)
def delete_jobs(instance: SavedPattern, **_: Any) -> None:
    """Before the pattern, which is the order in which a finishing job takes its locks."""
    instance.jobs.delete()


class PatternFile(models.Model):
    """The uploaded bytes, or something made from them that can be made again."""

    SOURCE, PARSED, SETUP, MADE_OF = "source", "parsed", "setup", "made of"

    pattern = models.ForeignKey(SavedPattern, models.CASCADE, related_name="files", db_index=False)
    role = models.CharField(max_length=16)  # one of those, or "png", "gif" or "population"
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pattern", "role"], name="one_file_a_role")]

    def __str__(self) -> str:
        return f"{self.role} of {self.pattern}"

    @classmethod
    def cells_of(cls, pattern_id: int) -> bytes | None:
        """A pattern's source for any work. Presets, and what release 0.1.0 saved, have no parsed form."""
        for role, kind in ((cls.PARSED, work.Parsed), (cls.SOURCE, bytes)):
            if file := cls.objects.filter(pattern=pattern_id, role=role).first():
                return kind(file.data)
        return None


class Term(models.Model):
    """A word, a tag or the whole name of a pattern: one search index that works alike on SQLite and PostgreSQL."""

    MOST_WORDS = 200

    pattern = models.ForeignKey(SavedPattern, models.CASCADE, related_name="terms", db_index=False)
    text = models.CharField(max_length=limits.MAX_TAG + 1)

    class Meta:
        # The operator class lets PostgreSQL search by prefix in any locale.
        indexes = [
            models.Index(fields=["text", "pattern"], name="term_by_text", opclasses=["text_pattern_ops", "int8_ops"]),
            models.Index(fields=["pattern", "text"], name="term_of", opclasses=["int8_ops", "text_pattern_ops"]),
        ]

    def __str__(self) -> str:
        return self.text

    @staticmethod
    def for_tag(tag: str) -> str:
        return f"#{tag}"

    @staticmethod
    def for_name(name: str) -> str:
        """Case, accents, spaces and punctuation do not count."""
        return "=" + "".join(text.words(name))[: limits.MAX_TAG]


class Phase(models.Model):
    """What never returns to a shape is known by each of its first ones, and a gun or puffer by its mechanism too."""

    pattern = models.ForeignKey(SavedPattern, models.CASCADE, related_name="phases")
    shape = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.shape


class Piece(models.Model):
    """Where the pieces of one kind lie in a pattern. `engine.analysis.pieces` says what a piece is."""

    pattern = models.ForeignKey(SavedPattern, models.CASCADE, related_name="pieces", db_index=False)
    key = models.BigIntegerField()
    places = models.BinaryField()  # an array of engine.analysis.copies.PLACE

    class Meta:
        indexes = [
            models.Index(fields=["key", "pattern"], name="piece_by_key"),
            models.Index(fields=["pattern", "key"], name="piece_of"),
        ]

    def __str__(self) -> str:
        return f"Piece {self.key} of {self.pattern}"


class Like(models.Model):
    pattern = models.ForeignKey(SavedPattern, models.CASCADE, related_name="likes", db_index=False)
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pattern", "person"], name="one_like_a_person")]

    def __str__(self) -> str:
        return f"{self.person} likes {self.pattern}"


@receiver([post_save, post_delete], sender=Like)
def recount_likes(instance: Like, **_: Any) -> None:
    """A signal, since likes also go when their person is deleted."""
    likes = Like.objects.filter(pattern=OuterRef("pk")).values("pattern").annotate(count=Count("pk")).values("count")
    SavedPattern.objects.filter(pk=instance.pattern_id).update(like_count=Coalesce(Subquery(likes), 0))


class Report(models.Model):
    """On a pattern or a collection. Both are in one table, so that staff have one list to read."""

    pattern = models.ForeignKey(SavedPattern, models.CASCADE, null=True, related_name="reports")
    collection = models.ForeignKey("collections.Collection", models.CASCADE, null=True, related_name="reports")
    reporter = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    reason = models.TextField(max_length=limits.MAX_REASON, blank=True)
    created = models.DateTimeField(default=timezone.now)
    resolved = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Report on {self.subject}"

    @property
    def subject(self) -> Shareable:
        return cast(Shareable, self.pattern or self.collection)
