"""Where allauth's defaults are changed."""

import re
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

import patterns.collections.services
import patterns.searches.services
import patterns.services
import play.challenges.attempts
import rooms.services
from lifeserver.accounts import guests
from lifeserver.accounts.models import User

USERNAME = re.compile(r"\w[\w.-]{0,29}")  # it has to work as the last part of an address


def site_policy(request: HttpRequest) -> dict[str, bool]:
    """For every template."""
    return {"has_sign_ups": settings.SIGN_UPS, "has_approval": settings.APPROVAL}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": "Wrong username or password. Check both, and try again.",
        "enter_current_password": "That is not your current password.",
        "too_many_login_attempts": "Too many wrong passwords. Wait five minutes, and try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.SIGN_UPS)

    def login(self, request: HttpRequest, user: User) -> None:
        """A guest who signs up or logs in keeps what they made."""
        if guest := guests.session_guest(request.session):
            with transaction.atomic():
                rooms.services.transfer(guest, user)
                patterns.services.transfer(guest, user)
                patterns.collections.services.transfer(guest, user)
                patterns.searches.services.transfer(guest, user)
                play.challenges.attempts.transfer(guest, user)
                guest.delete()
        request.session.pop(guests.SESSION_KEY, None)
        super().login(request, user)

    def clean_username(self, username: str, shallow: bool = False) -> Any:
        if not USERNAME.fullmatch(username):
            raise ValidationError("Use up to 30 letters, digits, dots, dashes or underscores. Start with a letter.")
        return super().clean_username(username, shallow)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("settings")
