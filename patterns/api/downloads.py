"""/p/{slug}.rle and its kin. They are API views so that a token opens one's private patterns."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import re_path
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from rest_framework.views import APIView

from common.api.fields import validated, validated_query
from common.api.files import AnyAccept
from common.api.throttles import Throttle, asker_of
from engine.pictures.options import Options
from patterns import downloads
from patterns.api.computing import WaitSerializer, compute
from patterns.api.pictures import PictureSerializer
from patterns.computing import work
from patterns.models import SavedPattern
from patterns.processing import file_arguments
from patterns.sharing import Visibility

PICTURE_SECONDS = 600  # so that a gallery page does not ask again after each of its cards


class DownloadView(APIView):
    content_negotiation_class = AnyAccept
    schema = None

    def get(self, request: Request, slug: str, extension: str) -> HttpResponseBase:
        pattern = get_object_or_404(SavedPattern.objects.visible_to(request.user), slug=slug)
        asker, is_picture = asker_of(request), extension in downloads.PICTURES
        options = self.picture_options(request, extension) if is_picture else {}
        if options and not validated_query(WaitSerializer, request)["wait"]:
            arguments = {"kind": extension, "all_states": pattern.all_states, **options, **file_arguments(pattern)}
            return compute(request, work.picture, pattern.source, wait=False, **arguments)
        etag = downloads.etag(pattern, extension, options)
        response = get_conditional_response(request, etag=etag)
        if response is None:
            if is_picture:
                file = downloads.picture(pattern, extension, options, asker)
            else:
                file = downloads.converted(pattern, extension, asker)
            response = HttpResponse(file, downloads.CONTENT_TYPES[extension])
            name = f"{downloads.file_stem(pattern)}.{extension}"
            response["Content-Disposition"] = content_disposition_header(not is_picture, name) or ""
        # No shared cache may keep a copy, since the pattern can turn private.
        is_card = is_picture and pattern.visibility == Visibility.PUBLIC
        response["Cache-Control"] = f"private, max-age={PICTURE_SECONDS}" if is_card else "private, no-cache"
        response["ETag"] = etag
        return response

    def picture_options(self, request: Request, kind: str) -> dict[str, Any]:
        """A picture that is made to order counts as computing, although it is a GET."""
        query = request.query_params.dict()
        options = validated(PictureSerializer, query, besides=query)
        Options(kind, **options)  # what does not go together is refused before there is a job
        throttle = Throttle()
        if options and settings.RATE_LIMITS and not throttle.allows(request, "computing"):
            self.throttled(request, throttle.wait())
        return options


urlpatterns = [
    re_path(
        rf"^p/(?P<slug>[\w-]+)\.(?P<extension>{'|'.join(downloads.CONTENT_TYPES)})$",
        DownloadView.as_view(),
        name="pattern-download",
    )
]
