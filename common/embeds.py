"""Pages that other sites may frame."""

from collections.abc import Callable
from typing import TypeVar

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html
from django.views.decorators.clickjacking import xframe_options_exempt

from common.addresses import public_address

View = TypeVar("View", bound=Callable[..., HttpResponse])


def embeddable(view: View) -> View:
    """For a page that is the same for everyone and has no button that acts for anyone, which makes it safe to frame.

    Its policy names no ancestors at all, since even `*` leaves out a page that was opened from disk.
    """
    return xframe_options_exempt(csp_replace({"frame-ancestors": None})(view))  # type: ignore[return-value]


def embed_snippet(request: HttpRequest, page: str, title: str) -> str:
    """The HTML that frames a page's embed."""
    address = public_address(request, f"{page}/embed")
    frame = '<iframe src="{}" title="{}" width="480" height="360" style="max-width:100%" loading="lazy"></iframe>'
    return format_html(frame, address, title)


def not_shown(request: HttpRequest, what: str, reason: str, status: int = 404) -> HttpResponse:
    """The site's own error pages may not be framed."""
    return render(request, "embeds/missing.html", {"what": what, "reason": reason}, status=status)
