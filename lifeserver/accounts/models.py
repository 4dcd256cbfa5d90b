from typing import ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models

MAX_NAME_LENGTH = 40


class People(UserManager["User"]):
    def named(self, username: str) -> "User | None":
        """Case does not count, as at logging in, unless the command line has made names that differ in nothing else."""
        return self.filter(username=username).first() or self.filter(username__iexact=username).order_by("pk").first()

    def get_by_natural_key(self, username: str | None) -> "User":
        """What `changepassword` and `createsuperuser` ask."""
        if not (user := self.named(username or "")):
            raise User.DoesNotExist
        return user


class User(AbstractUser):
    """A person: an account, or a guest who has only a cookie or a token."""

    is_guest = models.BooleanField(default=False)
    display_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)

    objects: ClassVar[People] = People()

    def __str__(self) -> str:
        """The name that others see. The apps know users by this, `pk`, `is_guest` and `username` alone."""
        return self.display_name or self.username


class TokenLabel(models.Model):
    """What its owner calls an API token."""

    token = models.OneToOneField("knox.AuthToken", models.CASCADE, primary_key=True, related_name="label")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    def __str__(self) -> str:
        return self.name
