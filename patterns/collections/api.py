"""collections/: make, read, change and download."""

from io import BytesIO

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import AllowAny, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from common.addresses import public_address
from common.api.fields import validated, validated_query
from common.api.files import AnyAccept
from common.api.throttles import asker_of
from patterns.api.serializers import ReportSerializer
from patterns.collections import downloads, services
from patterns.collections import serializers as forms
from patterns.collections.models import Collection
from patterns.downloads import file_stem
from patterns.services import report
from patterns.sharing import owned_by

SCOPES = {"create": "saves", "report": "reports"}
PATTERN = OpenApiParameter("pattern", str, OpenApiParameter.PATH)
NEW_COLLECTION = OpenApiExample(
    "A lesson", {"name": "Ships", "patterns": [{"slug": "glider", "note": "The smallest."}]}, request_only=True
)


@extend_schema(tags=["collections"])
class CollectionViewSet(viewsets.GenericViewSet[Collection]):
    queryset = Collection.objects.none()
    serializer_class = forms.CollectionSerializer
    lookup_field = "slug"
    lookup_value_regex = r"[\w-]+"
    permission_classes = (IsAuthenticatedOrReadOnly,)

    @property
    def throttle_scope(self) -> str | None:
        return SCOPES.get(self.action)

    def find(self, slug: str) -> Collection:
        person = self.request.user
        return get_object_or_404(Collection.objects.visible_to(person).summarised_for(person), slug=slug)

    def find_own(self, slug: str) -> Collection:
        collection = self.find(slug)
        if not collection.is_owned_by(self.request.user):
            raise PermissionDenied("Only its owner can change a collection.")
        return collection

    @extend_schema(parameters=[forms.CollectionQuerySerializer], responses=forms.ListedCollectionSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The public collections and your own, newest first."""
        collections = Collection.objects.findable_by(request.user).summarised_for(request.user)
        if validated_query(forms.CollectionQuerySerializer, request)["mine"]:
            collections = collections.filter(owned_by(request.user))
        rows = self.paginate_queryset(collections)
        return self.get_paginated_response(
            forms.ListedCollectionSerializer(rows, many=True, context={"request": request}).data
        )

    @extend_schema(
        request={"application/json": forms.CollectionFieldsSerializer},
        responses={201: forms.CollectionSerializer},
        examples=[NEW_COLLECTION],
    )
    def create(self, request: Request) -> Response:
        """Make a collection of any patterns that you can open."""
        slug = services.create_collection(
            request.user, **validated(forms.CollectionFieldsSerializer, request.data)
        ).slug
        headers = {"Location": f"/api/v1/collections/{slug}/"}
        return Response(self.get_serializer(self.find(slug)).data, status.HTTP_201_CREATED, headers=headers)

    def retrieve(self, request: Request, slug: str) -> Response:
        """One collection, with its patterns in order."""
        return Response(self.get_serializer(self.find(slug)).data)

    @extend_schema(request={"application/json": forms.CollectionChangesSerializer})
    def partial_update(self, request: Request, slug: str) -> Response:
        """Change your collection. `patterns` replaces the list, and leaves unavailable entries where they are."""
        collection, answered = self.find_own(slug), forms.CollectionSerializer().fields
        changes = validated(forms.CollectionChangesSerializer, request.data, besides=answered)
        services.update_collection(collection, **changes)
        return self.retrieve(request, slug)

    def destroy(self, request: Request, slug: str) -> Response:
        """Delete your collection. Its patterns stay."""
        self.find_own(slug).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(parameters=[PATTERN], request={"application/json": forms.PlacementSerializer})
    @action(["PUT"], detail=True, url_path=r"patterns/(?P<pattern>[\w-]+)")
    def put_pattern(self, request: Request, slug: str, pattern: str) -> Response:
        """Add one pattern at the end, change its note, or move it. The others stay as they are."""
        services.put_pattern(self.find_own(slug), pattern, **validated(forms.PlacementSerializer, request.data))
        return self.retrieve(request, slug)

    @extend_schema(parameters=[PATTERN], responses={200: forms.CollectionSerializer})
    @put_pattern.mapping.delete
    def remove_pattern(self, request: Request, slug: str, pattern: str) -> Response:
        """Take one pattern out, if it is there."""
        services.remove_pattern(self.find_own(slug), pattern)
        return self.retrieve(request, slug)

    @extend_schema(request={"application/json": ReportSerializer}, responses={204: None})
    @action(["POST"], detail=True, permission_classes=[AllowAny])
    def report(self, request: Request, slug: str) -> Response:
        """Ask the staff to look at a collection."""
        fields = validated(ReportSerializer, request.data)
        report(self.find(slug), reporter=request.user, **fields)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(["GET"], detail=True, content_negotiation_class=AnyAccept)
    def zip(self, request: Request, slug: str) -> FileResponse:
        """The patterns that you can see, as numbered files, with the notes in README.txt."""
        collection = self.find(slug)
        file = downloads.zip_of(collection, request.user, public_address(request, "/")[:-1], asker_of(request))
        name = f"{file_stem(collection)}.zip"
        return FileResponse(BytesIO(file), as_attachment=True, filename=name, content_type="application/zip")


router = SimpleRouter()
router.register("collections", CollectionViewSet, basename="api-collection")
urlpatterns = router.urls
