from django.contrib.auth.models import AbstractUser
from django.db import models

MAX_NAME_LENGTH = 40


class User(AbstractUser):
    """A person: an account, or a guest who has only a cookie or a token."""

    is_guest = models.BooleanField(default=False)
    display_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)

    def __str__(self) -> str:
        """The name that others see. The apps know users by this, `pk` and `is_guest` alone."""
        return self.display_name or self.username


class TokenLabel(models.Model):
    """What its owner calls an API token."""

    token = models.OneToOneField("knox.AuthToken", models.CASCADE, primary_key=True, related_name="label")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    def __str__(self) -> str:
        return self.name
