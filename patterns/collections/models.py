"""A collection and its entries, and who sees which of them."""

from typing import NamedTuple, Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from patterns.collections.limits import MAX_NOTE
from patterns.limits import MAX_DESCRIPTION
from patterns.models import SavedPattern
from patterns.sharing import Shareable, ShareableQuerySet, Viewer, Visibility


class VisibleEntry(NamedTuple):
    pattern: SavedPattern
    note: str
    is_shared: bool  # whether all who can open the collection see it


class CollectionQuerySet(ShareableQuerySet["Collection"]):
    def summarised_for(self, user: Viewer) -> Self:
        """With the `count` of the patterns that this person sees in each, and the slug of the first as its `cover`."""
        entries = Entry.objects.filter(collection=OuterRef("pk")).visible_to(user)
        count = entries.values("collection").annotate(count=Count("pk")).values("count")
        cover = entries.values("pattern__slug")[:1]
        return self.select_related("owner").annotate(count=Coalesce(Subquery(count), 0), cover=Subquery(cover))


class Collection(Shareable):
    description = models.TextField(max_length=MAX_DESCRIPTION, blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="collections")
    created = models.DateTimeField(default=timezone.now)

    objects = CollectionQuerySet.as_manager()

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/collections/{self.slug}"

    @property
    def zip_url(self) -> str:
        return f"/api/v1/collections/{self.slug}/zip/"

    def entries_for(self, user: Viewer) -> list[VisibleEntry]:
        shared = set(self.entries.visible_to(AnonymousUser()).values_list("pk", flat=True))
        entries = self.entries.visible_to(user).select_related("pattern__owner")
        return [VisibleEntry(entry.pattern, entry.note, entry.pk in shared) for entry in entries if entry.pattern]

    def unavailable_entries(self) -> "EntryQuerySet":
        """Those whose patterns are deleted, or closed to its owner. Each shows again if its pattern does."""
        return self.entries.exclude(pk__in=self.entries.visible_to(self.owner).values("pk"))


class EntryQuerySet(models.QuerySet["Entry"]):
    def visible_to(self, user: Viewer) -> Self:
        """Of collections that this person may open, the entries whose patterns they may see.

        Anyone can find a public collection, so there an unlisted pattern shows only if its own owner put it in, and
        not even then where staff approve all that is public.
        """
        passes_link_on = ~Q(collection__visibility=Visibility.PUBLIC)
        if not settings.APPROVAL:
            passes_link_on |= Q(pattern__owner=F("collection__owner"))
        if user.pk:
            passes_link_on |= Q(collection__owner=user.pk)
        pattern = SavedPattern.objects.filter(pk=OuterRef("pattern"))
        return self.filter(Exists(pattern.visible_to(user)), passes_link_on | Q(Exists(pattern.findable_by(user))))


class Entry(models.Model):
    """It outlives its pattern, so that nobody loses a note by what someone else does."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="entries", db_index=False)
    pattern = models.ForeignKey(SavedPattern, models.SET_NULL, null=True, related_name="entries")
    position = models.PositiveIntegerField()  # which only orders them: there may be gaps
    note = models.TextField(max_length=MAX_NOTE, blank=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        ordering = ("position",)
        constraints = [models.UniqueConstraint(fields=["collection", "pattern"], name="one_entry_a_pattern")]

    def __str__(self) -> str:
        return f"Entry {self.pk} of {self.collection}"
