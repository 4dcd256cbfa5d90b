"""Many guests at once, written straight to the database, since asking for each would take minutes."""

import secrets
import subprocess
import sys
from datetime import timedelta
from typing import Any

import django


def guest_cookies(deployment: Any, count: int) -> list[str]:
    command = [sys.executable, "-m", __name__, str(count)]
    environment = {**deployment.environment, "DJANGO_SETTINGS_MODULE": "lifeserver.settings"}
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout.split()


def print_cookies(count: int) -> None:
    django.setup()
    from django.conf import settings
    from django.contrib.sessions.backends.db import SessionStore
    from django.contrib.sessions.models import Session
    from django.utils import timezone

    from lifeserver.accounts.guests import SESSION_KEY
    from lifeserver.accounts.models import User

    guests = User.objects.bulk_create(
        User(username=f"guest-{secrets.token_hex(12)}", display_name=f"Guest {number}", is_guest=True)
        for number in range(count)
    )
    encode, expiry = SessionStore().encode, timezone.now() + timedelta(days=1)
    sessions = Session.objects.bulk_create(
        Session(secrets.token_hex(16), encode({SESSION_KEY: guest.pk}), expiry) for guest in guests
    )
    print(*(f"{settings.SESSION_COOKIE_NAME}={session.pk}" for session in sessions))


if __name__ == "__main__":
    print_cookies(int(sys.argv[1]))
