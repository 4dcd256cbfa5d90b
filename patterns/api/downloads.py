"""/p/{slug}.rle and its kin. They are API views so that a token opens one's private patterns."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import re_path
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from rest_framework.views import APIView

from common.api.files import AnyAccept
from common.api.throttles import asker_of
from patterns import downloads
from patterns.models import SavedPattern, Visibility

PICTURE_SECONDS = 600  # so that a gallery page does not ask again after each of its cards


class DownloadView(APIView):
    content_negotiation_class = AnyAccept
    schema = None

    def get(self, request: Request, slug: str, extension: str) -> HttpResponseBase:
        pattern = get_object_or_404(SavedPattern.objects.visible_to(request.user), slug=slug)
        etag, is_picture = downloads.etag(pattern, extension), extension in downloads.PICTURES
        response = get_conditional_response(request, etag=etag)
        if response is None:
            file = downloads.download(pattern, extension, asker_of(request))
            response = HttpResponse(file, downloads.CONTENT_TYPES[extension])
            name = f"{downloads.file_stem(pattern)}.{extension}"
            response["Content-Disposition"] = content_disposition_header(not is_picture, name) or ""
        # No shared cache may keep a copy, since the pattern can turn private.
        is_card = is_picture and pattern.visibility == Visibility.PUBLIC
        response["Cache-Control"] = f"private, max-age={PICTURE_SECONDS}" if is_card else "private, no-cache"
        response["ETag"] = etag
        return response


urlpatterns = [
    re_path(
        rf"^p/(?P<slug>[\w-]+)\.(?P<extension>{'|'.join(downloads.CONTENT_TYPES)})$",
        DownloadView.as_view(),
        name="pattern-download",
    )
]
