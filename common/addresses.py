"""Addresses that are meant to be passed on."""

import segno
from django.conf import settings
from django.http import HttpRequest


def public_address(request: HttpRequest, path: str) -> str:
    """A teacher may be on localhost, which is no use to the class."""
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def qr_code(address: str) -> str:
    """As a data URI."""
    return segno.make_qr(address, error="m").svg_data_uri(light="white", omitsize=True)
