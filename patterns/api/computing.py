"""evolve/, identify/ and jobs/: answered at once when the work is short, and with a job when it is long."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api import files
from common.api.errors import ErrorSerializer
from common.api.throttles import asker_of
from engine.pictures.options import MEDIA_TYPES
from jobs import queue
from jobs.limits import SHORT_SECONDS
from jobs.models import Job
from jobs.work import Work, name_of, unwatched
from patterns import limits
from patterns.api import examples
from patterns.api.serializers import (
    GridSerializer,
    IdentitySerializer,
    PatternSpaceSerializer,
    RuleDefinitionSerializer,
)
from patterns.computing import work

Handler = TypeVar("Handler", bound=Callable[..., Any])

QUEUE_SECONDS = 10
CSV = "text/csv"
FILE_TYPES = {name_of(work.png): "image/png", name_of(work.gif): "image/gif", name_of(work.series_csv): CSV}


def file_type(job: Job) -> str | None:
    """Of what the job makes, unless that is JSON."""
    return MEDIA_TYPES[job.arguments["kind"]] if job.work == name_of(work.picture) else FILE_TYPES.get(job.work)


class WaitSerializer(serializers.Serializer[Any]):
    wait = serializers.BooleanField(default=True, help_text="False answers with a job at once.")


class ComputingQuerySerializer(files.StatesSerializer, WaitSerializer):
    pass


class EvolveQuerySerializer(ComputingQuerySerializer):
    generations = serializers.IntegerField(
        min_value=0, max_value=limits.MAX_GENERATIONS, default=0, help_text="0 only reads the file."
    )


class IdentifyQuerySerializer(ComputingQuerySerializer):
    seconds = serializers.IntegerField(min_value=1, max_value=60, default=5, help_text="Before it is undetermined.")


class EvolvedSerializer(serializers.Serializer[Any]):
    rle = serializers.CharField(allow_null=True, help_text="Null if there are too many cells.")
    x = serializers.IntegerField(help_text="Where the result's corner lies, from the input's.")
    y = serializers.IntegerField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    population = serializers.IntegerField()
    generation = serializers.IntegerField(help_text="Counted on from the file's own.")
    rule = serializers.CharField()
    table = serializers.CharField(help_text="The rule as 512 bytes in base64, as in a room's key frame.")
    definition = RuleDefinitionSerializer()
    space = PatternSpaceSerializer()
    name = serializers.CharField()
    grid = GridSerializer(allow_null=True, help_text="The finite grid that the file names.")
    notices = serializers.ListField(child=serializers.CharField())


class IdentifiedSerializer(IdentitySerializer):
    rule = serializers.CharField()
    notices = serializers.ListField(child=serializers.CharField())


class JobSerializer(serializers.Serializer[Job]):
    id = serializers.UUIDField()
    state = serializers.ChoiceField(Job.State.choices)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    result = serializers.SerializerMethodField(help_text="What a 200 would have held; for a picture or CSV, its `url`.")
    error = ErrorSerializer(allow_null=True, help_text="Why it failed.")

    @extend_schema_field({"type": "object", "nullable": True})
    def get_result(self, job: Job) -> Any:
        if job.state != Job.State.DONE:
            return None
        if file_type(job):
            return {"url": self.context["request"].build_absolute_uri(reverse("job-file", args=[job.pk]))}
        return queue.outcome_of(job)


def describe_job(request: Request, job: Job, **options: Any) -> Response:
    return Response(JobSerializer(job, context={"request": request}).data, **options)


def answer_of(job: Job) -> HttpResponse:
    outcome = queue.outcome_of(job)
    return HttpResponse(outcome, file_type(job)) if isinstance(outcome, bytes) else Response(outcome)


def compute(request: Request, task: Work, source: bytes, *, wait: bool, **arguments: Any) -> HttpResponse:
    job = queue.submit(task, source, arguments, asker=asker_of(request), owner_id=request.user.pk)
    if wait:
        job = queue.wait(job, seconds=QUEUE_SECONDS, running_seconds=SHORT_SECONDS)
    if job.state in Job.UNFINISHED:
        location = reverse("job", args=[job.pk])
        return describe_job(request, job, status=status.HTTP_202_ACCEPTED, headers={"Location": location})
    try:
        return answer_of(job)
    finally:
        Job.objects.filter(pk=job.pk).delete()


def computing_schema(query: Any, answers: dict[Any, Any], *shown: OpenApiExample) -> Callable[[Handler], Handler]:
    return extend_schema(
        tags=["computing"],
        parameters=[query],
        request=files.file_request(),
        responses={**answers, 202: JobSerializer},
        examples=[*examples.FILE, examples.RUNNING_JOB, *shown],
    )


class ComputingView(APIView):
    parser_classes = files.FILE_PARSERS
    throttle_scope = "computing"


class EvolveView(ComputingView):
    @computing_schema(EvolveQuerySerializer, {200: EvolvedSerializer}, examples.EVOLVED)
    def post(self, request: Request) -> HttpResponse:
        """Run a file on the infinite plane, or on the grid that it names."""
        source, query = files.source_of(request), files.fields_of(request, EvolveQuerySerializer)
        if query["wait"] and not query["generations"] and (pattern := work.load_if_light(source, query["all_states"])):
            return Response(work.evolve(pattern, unwatched, 0))
        return compute(request, work.evolve, source, **query)


class IdentifyView(ComputingView):
    @computing_schema(IdentifyQuerySerializer, {200: IdentifiedSerializer}, examples.IDENTIFIED)
    def post(self, request: Request) -> HttpResponse:
        """Say what a pattern is."""
        source, query = files.source_of(request), files.fields_of(request, IdentifyQuerySerializer)
        return compute(request, work.identify, source, **query)


def get_job(request: Request, id: UUID) -> Job:
    """Your own, or one that was asked for anonymously, whose id is its only key."""
    jobs = Job.objects.filter(
        Q(owner=None) | Q(owner=request.user.pk), subject="", priority=Job.Priority.AWAITED
    ).defer("source", "output")
    return get_object_or_404(jobs, pk=id)


@extend_schema(tags=["computing"])
class JobView(APIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """How a job stands. It is kept for an hour after it ends."""
        return describe_job(request, get_job(request, id))

    @extend_schema(responses={200: JobSerializer})
    def delete(self, request: Request, id: UUID) -> Response:
        """Cancel a job, unless it has already ended."""
        queue.cancel(get_job(request, id))
        return self.get(request, id)


class JobFileView(APIView):
    content_negotiation_class = files.AnyAccept

    @extend_schema(tags=["computing"], responses={(200, *MEDIA_TYPES.values(), CSV): OpenApiTypes.BINARY})
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The picture or CSV that a job made."""
        job = get_job(request, id)
        if job.state != Job.State.DONE or not file_type(job):
            raise Http404
        return answer_of(job)
