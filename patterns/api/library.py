"""patterns/: save, find, change, fork, like and report."""

import json
from io import BytesIO
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from django_filters.rest_framework import DjangoFilterBackend
from django_filters.utils import translate_validation
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import AllowAny, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import files
from common.api.fields import differs, validated, validated_query
from common.api.paging import KeysetPagination, with_first
from common.api.throttles import asker_of
from common.errors import Refusal
from engine.analysis.copies import FORM
from engine.population import csv_lines
from jobs import queue
from jobs.work import name_of
from patterns import downloads, services, versions
from patterns.api import examples
from patterns.api import serializers as forms
from patterns.api.computing import CSV, JobSerializer
from patterns.api.population import SERIES_ANSWERS, SavedSeriesQuerySerializer, compute_series
from patterns.api.uses import UsesPagination
from patterns.computing import work
from patterns.filters import PatternFilter
from patterns.models import SavedPattern

ANALYSIS_SECONDS = 1  # that an upload waits for a running analysis, which finds duplicates in other phases
QUEUE_SECONDS = 3
SEARCH_SECONDS = (1, 8)  # a dirty puffer takes long to show its mechanism, and most searches need not wait for that
MOST_DUPLICATES = 5
WAITING = "awaiting_analysis"
SCOPES = {"create": "saves", "fork": "saves", "report": "reports", "search": "computing"}


class UsedFilters(PatternFilter):
    """Builds only the filters that a request names. Copying all of them takes longer than the query."""

    def __init__(self, data: Any, **options: Any) -> None:
        self.base_filters = {name: each for name, each in PatternFilter.base_filters.items() if name in data}
        super().__init__(data, **options)


class PatternPagination(KeysetPagination):
    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        about = "With a filter by what analysis finds: how many patterns meet the other filters, and still wait for it."
        page["properties"][WAITING] = {"type": "integer", "description": about, "example": 0}
        return page


class PatternViewSet(viewsets.GenericViewSet[SavedPattern]):
    queryset = SavedPattern.objects.none()
    serializer_class = forms.PatternSerializer
    lookup_field = "slug"
    lookup_value_regex = r"[\w-]+"
    permission_classes = (IsAuthenticatedOrReadOnly,)
    filter_backends = (DjangoFilterBackend,)
    filterset_class = UsedFilters
    pagination_class = PatternPagination

    @property
    def throttle_scope(self) -> str | None:
        return SCOPES.get(self.action)

    def get_parsers(self) -> Any:
        return [parser() for parser in (self.parser_classes if self.detail else files.FILE_PARSERS)]

    def get_object(self) -> SavedPattern:
        visible = SavedPattern.objects.visible_to(self.request.user).select_related("owner", "parent__owner")
        return get_object_or_404(visible, slug=self.kwargs["slug"])

    def get_own_object(self) -> SavedPattern:
        pattern = self.get_object()
        if not pattern.is_owned_by(self.request.user):
            raise PermissionDenied("Only its owner can change a pattern. Fork it to have one of your own.")
        return pattern

    def page(self, patterns: QuerySet[SavedPattern]) -> Response:
        rows = self.paginate_queryset(patterns.select_related("owner")) or []
        return self.get_paginated_response(
            forms.PatternSerializer(rows, many=True, context=forms.context_for(self.request, rows)).data
        )

    def details(self, pattern: SavedPattern) -> dict[str, Any]:
        context = {**forms.context_for(self.request, [pattern]), "asker": asker_of(self.request)}
        return forms.PatternDetailSerializer(pattern, context=context).data

    def created(self, details: dict[str, Any]) -> Response:
        return Response(details, status.HTTP_201_CREATED, headers={"Location": f"/api/v1/patterns/{details['slug']}/"})

    def list(self, request: Request) -> Response:
        """Search the public gallery and your own patterns."""
        filters = UsedFilters(
            request.query_params, queryset=SavedPattern.objects.findable_by(request.user), request=request
        )
        if not filters.is_valid():
            raise translate_validation(filters.errors)
        response = self.page(filters.qs)
        if (waiting := filters.awaiting_analysis()) is not None:
            response.data[WAITING] = waiting
        return response

    @extend_schema(
        request=files.file_request(forms.NewPatternSerializer, forms.PatternUploadSerializer),
        parameters=[forms.UploadFieldsSerializer, OpenApiParameter("description", exclude=True)],
        responses={201: forms.SavedSerializer},
        examples=[*examples.FILE, examples.SAVED],
    )
    def create(self, request: Request) -> Response:
        """Save a file. If its analysis is quick the answer includes it; otherwise `kind` is null for now."""
        source = files.source_of(request)
        fields = files.fields_of(request, forms.UploadFieldsSerializer)
        all_states = fields.pop("all_states")
        if parent := fields.pop("parent", None):
            fields["parent"] = versions.named_parent(parent, request.user)
        if light := work.load_if_light(source, all_states):
            facts = work.describe(light)
        else:
            facts = queue.run(work.describe, source, {"all_states": all_states}, asker=asker_of(request))
        pattern = services.save_pattern(
            source, owner=request.user, facts=facts, file_name=files.file_name_of(request), **fields
        )
        for job in pattern.jobs.filter(work=name_of(work.study)):
            queue.wait(job, seconds=QUEUE_SECONDS, running_seconds=ANALYSIS_SECONDS)
        pattern.refresh_from_db()
        same = list(services.duplicates_of(pattern, request.user).select_related("owner")[:MOST_DUPLICATES])
        duplicates = forms.PatternSerializer(same, many=True, context=forms.context_for(self.request, same)).data
        notices = [*facts["notices"], *([] if pattern.population else ["This pattern has no live cells."])]
        return self.created({**self.details(pattern), "duplicates": duplicates, "notices": notices})

    @extend_schema(responses=forms.PatternDetailSerializer)
    def retrieve(self, request: Request, slug: str) -> Response:
        """One pattern, with its cells and its analysis."""
        return Response(self.details(self.get_object()))

    @extend_schema(request={"application/json": forms.PatternFieldsSerializer}, responses=forms.PatternDetailSerializer)
    def partial_update(self, request: Request, slug: str) -> Response:
        """Change what is said of your pattern. Its cells never change: save other cells as another pattern."""
        pattern = self.get_own_object()
        return Response(self.details(services.update_pattern(pattern, **self.fields_sent(pattern))))

    @extend_schema(request={"application/json": forms.PatternFieldsSerializer}, responses=forms.PatternDetailSerializer)
    def update(self, request: Request, slug: str) -> Response:
        """The same as PATCH: fields that you leave out keep their values."""
        return self.partial_update(request, slug)

    def fields_sent(self, pattern: SavedPattern) -> dict[str, Any]:
        """What a GET gave may be sent back whole, so long as its cells and rule are the same."""
        data = self.request.data
        if not isinstance(data, dict):
            raise Refusal("invalid", "Send a JSON object.")
        rle = downloads.light_rle(pattern) if "rle" in data else None
        if data.keys() & {"source", "file"} or differs(data, {"rle": rle, "rule": pattern.rule}):
            raise Refusal("cells_never_change", "A pattern's cells never change. Save a new pattern instead.")
        return files.fields_of(self.request, forms.PatternFieldsSerializer, besides=forms.SavedSerializer().fields)

    def destroy(self, request: Request, slug: str) -> Response:
        """Delete your pattern. Its forks stay."""
        self.get_own_object().delete()
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(
        request={"application/json": forms.PatternFieldsSerializer}, responses={201: forms.PatternDetailSerializer}
    )
    @action(["POST"], detail=True)
    def fork(self, request: Request, slug: str) -> Response:
        """Make a copy of your own, which credits this one."""
        parent = self.get_object()
        return self.created(self.details(services.fork_pattern(parent, owner=request.user, **self.fields_sent(parent))))

    @extend_schema(request=None, responses={200: forms.LikesSerializer})
    @action(["POST", "DELETE"], detail=True)
    def like(self, request: Request, slug: str) -> Response:
        """POST to like a pattern, and DELETE to take that back."""
        liked = request.method == "POST"
        return Response({"liked": liked, "likes": services.set_like(self.get_object(), request.user, liked=liked)})

    @extend_schema(request={"application/json": forms.ReportSerializer}, responses={204: None})
    @action(["POST"], detail=True, permission_classes=[AllowAny])
    def report(self, request: Request, slug: str) -> Response:
        """Ask the staff to look at a pattern."""
        fields = validated(forms.ReportSerializer, request.data)
        services.report(self.get_object(), reporter=request.user, **fields)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=forms.PatternSerializer(many=True), filters=False)
    @action(["GET"], detail=True)
    def duplicates(self, request: Request, slug: str) -> Response:
        """The same object in any position, orientation or phase, oldest first."""
        return self.page(services.duplicates_of(self.get_object(), request.user))

    @extend_schema(responses=forms.VersionsSerializer)
    @action(["GET"], detail=True)
    def versions(self, request: Request, slug: str) -> Response:
        """Its earlier and later versions, as far as you may see them."""
        found = versions.versions_of(self.get_object(), request.user)
        context = forms.context_for(request, [*found.earlier, *found.later])
        return Response(forms.VersionsSerializer(found, context=context).data)

    @extend_schema(
        request=files.file_request(),
        parameters=[forms.SearchQuerySerializer],
        responses=forms.FoundSerializer(many=True),
        filters=False,
        examples=[*examples.FILE, examples.PATTERN],
    )
    @action(["POST"], detail=False, permission_classes=[AllowAny])
    def search(self, request: Request) -> Response:
        """Find the object in a file, in any position, orientation or phase. For the next page, send the file again."""
        source, reading = files.source_of(request), validated_query(forms.SearchQuerySerializer, request)
        if reading.pop("part"):
            return self.uses(queue.run(work.forms, source, reading, asker=asker_of(request)))
        for seconds in SEARCH_SECONDS:
            found = queue.run(work.recognise, source, {"seconds": seconds, **reading}, asker=asker_of(request))
            same = SavedPattern.objects.findable_by(request.user).same_object(**found["keys"]).order_by("id")
            if not found["is_hurried"] or same.exists():
                break
        shape, fingerprint = found["keys"]["shape"], found["keys"]["fingerprint"]
        return self.page(with_first(same, Q(shape=shape) | Q(fingerprint=fingerprint or shape)))

    def uses(self, sought: bytes) -> Response:
        paging = UsesPagination(np.frombuffer(sought, FORM))
        findable = SavedPattern.objects.findable_by(self.request.user).select_related("owner")
        rows = paging.paginate_queryset(findable, self.request)
        listed = forms.PatternSerializer(context=forms.context_for(self.request, rows))
        return paging.get_paginated_response([listed.to_representation(row) | paging.places_in(row) for row in rows])

    @extend_schema(parameters=[SavedSeriesQuerySerializer], responses={**SERIES_ANSWERS, 202: JobSerializer})
    @action(["GET"], detail=True, content_negotiation_class=files.AnyAccept)
    def population(self, request: Request, slug: str) -> HttpResponse:
        """How the population changes: over `generations`, or else over the interesting part of the pattern's life."""
        pattern, query = self.get_object(), validated_query(SavedSeriesQuerySerializer, request)
        if "generations" in query:
            return compute_series(request, pattern.source, all_states=pattern.all_states, **query)
        graph = json.loads(downloads.made_file(pattern, "population", asker_of(request)))
        return HttpResponse("".join(csv_lines(**graph)), CSV) if query["format"] == "csv" else Response(graph)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(["GET"], detail=True, content_negotiation_class=files.AnyAccept)
    def source(self, request: Request, slug: str) -> FileResponse:
        """The file, byte for byte as it was uploaded."""
        pattern = self.get_object()
        file, name = BytesIO(pattern.source), downloads.source_name(pattern)
        return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")
