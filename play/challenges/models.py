from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models

from play.challenges import limits
from play.challenges.terms import Terms
from rooms.access import Person
from rooms.limits import MAX_NAME_LENGTH
from rooms.models import Room, new_slug

AFTER_THE_COURSE = 32_767


class Challenges(models.QuerySet["Challenge"]):
    def for_person(self, person: Person) -> "Challenges":
        """Each says whether this person has `solved` it."""
        solutions = Attempt.objects.filter(challenge=models.OuterRef("pk"), pupil=person.pk, solved_at__isnull=False)
        return self.select_related("author").annotate(solved=models.Exists(solutions))

    def listed_for(self, person: Person) -> "Challenges":
        """The course in its order, and then their own, newest first."""
        return (
            self.for_person(person)
            .filter(models.Q(author=None) | models.Q(author=person.pk))
            .order_by("position", "-id")
        )


class Challenge(models.Model):
    """Those of the built-in course have no author."""

    slug = models.SlugField(unique=True, default=new_slug)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="challenges")
    position = models.PositiveSmallIntegerField(default=AFTER_THE_COURSE)
    created = models.DateTimeField(auto_now_add=True)

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    brief = models.CharField(max_length=limits.MAX_BRIEF_LENGTH, blank=True)
    hint = models.CharField(max_length=limits.MAX_BRIEF_LENGTH, blank=True)
    rule = models.TextField()
    start = models.TextField(blank=True, help_text="As it was given.")
    stored_terms = models.JSONField()
    picture = models.JSONField(help_text="See pictures.py.")

    shown = models.ForeignKey("Attempt", models.SET_NULL, null=True, related_name="+", help_text="To all its pupils.")
    shown_at = models.DateTimeField(null=True)

    objects = Challenges.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/c/{self.slug}"

    @cached_property
    def terms(self) -> Terms:
        return msgspec.convert(self.stored_terms, Terms)

    def is_by(self, person_id: int | None) -> bool:
        return person_id is not None and person_id == self.author_id

    def pupils_attempts(self) -> "models.QuerySet[Attempt]":
        """In order of arrival. The author may have a go too, but is no pupil."""
        return self.attempts.exclude(pupil=self.author_id).select_related("pupil", "room").order_by("pk")


class Attempt(models.Model):
    """One person's progress, and their room unless they have only sent cells to be checked.

    A guest who logs in brings their own along, so a person may have two. The newer is the one in use.
    """

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="attempts")
    pupil = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts")
    room = models.OneToOneField(Room, models.SET_NULL, null=True, related_name="attempt")
    tries = models.PositiveIntegerField(default=0)
    detail = models.TextField(blank=True, help_text="What the last check said.")
    solved_at = models.DateTimeField(null=True, help_text="For the first time.")

    def __str__(self) -> str:
        return f"{self.pupil} at {self.challenge}"

    @property
    def solved(self) -> bool:
        return self.solved_at is not None
