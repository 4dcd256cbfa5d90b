"""Links, and who may open or find what lies behind them."""

import secrets
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar

from django.db import models
from django.db.models import Q

from patterns import limits

if TYPE_CHECKING:
    from django.contrib.auth.base_user import AbstractBaseUser
    from django.contrib.auth.models import AnonymousUser

    from patterns.models import Report

Viewer: TypeAlias = "AbstractBaseUser | AnonymousUser"

SLUG_ALPHABET = "23456789abcdefghijkmnpqrstuvwxyz"  # no l, 1, o or 0, so that it can be read aloud


def new_slug() -> str:
    return "".join(secrets.choice(SLUG_ALPHABET) for _ in range(12))


class Visibility(models.TextChoices):
    PUBLIC = "public"
    UNLISTED = "unlisted"
    PRIVATE = "private"


LISTED = Q(visibility=Visibility.PUBLIC, hidden=False, submitted=None)


def owned_by(user: Viewer) -> Q:
    return Q(owner=user.pk) if user.pk else Q(pk__in=[])


class Shareable(models.Model):
    """What patterns and collections have in common: a link, an owner, and who may open or find them."""

    owner_id: int | None
    reports: "models.Manager[Report]"

    slug = models.SlugField(unique=True, default=new_slug, editable=False)
    name = models.CharField(max_length=limits.MAX_NAME)
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.UNLISTED)
    hidden = models.BooleanField(default=False, help_text="Only its owner and staff can open what is hidden.")
    submitted = models.DateTimeField(null=True, blank=True)  # for approval; it is not listed until this is cleared

    class Meta:
        abstract = True

    @property
    def awaits_approval(self) -> bool:
        return self.submitted is not None

    @property
    def is_listed(self) -> bool:
        """What LISTED asks, of one row."""
        return self.visibility == Visibility.PUBLIC and not self.hidden and not self.awaits_approval

    def is_owned_by(self, user: Viewer) -> bool:
        return self.owner_id is not None and self.owner_id == user.pk

    def is_closed_to(self, user: Viewer) -> bool:
        return (self.hidden or self.visibility == Visibility.PRIVATE) and not self.is_owned_by(user)


S = TypeVar("S", bound=Shareable)


class ShareableQuerySet(models.QuerySet[S]):
    def listed(self) -> Self:
        """The public gallery."""
        return self.filter(LISTED)

    def findable_by(self, user: Viewer) -> Self:
        """What lists, searches and duplicate notices may show: the gallery and one's own."""
        return self.filter(LISTED | owned_by(user))

    def visible_to(self, user: Viewer) -> Self:
        """What someone may open, given its slug. Never list these: that would give unlisted slugs away."""
        shared = ~Q(visibility=Visibility.PRIVATE)
        return self.filter(owned_by(user) | (shared if getattr(user, "is_staff", False) else shared & Q(hidden=False)))
