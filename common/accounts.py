"""What to tell a guest who needs an account."""

from django.conf import settings


def invitation() -> str:
    """The start of a sentence."""
    return "Sign up" if settings.SIGN_UPS else "Ask whoever runs this server for an account"
