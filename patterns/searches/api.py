"""searches/: start, follow and cancel a soup search, and page through what one search, or a whole rule, has found."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from common.api.fields import differs, validated, validated_query
from common.errors import Refusal
from engine import write_pattern
from engine.soups import Soups
from patterns.searches import serializers as forms
from patterns.searches import services, shards
from patterns.searches.finds import Tally
from patterns.searches.models import Search
from patterns.sharing import owned_by

ID = OpenApiParameter("id", str, OpenApiParameter.PATH)
ASKED_FOR = ("rule", "symmetry", "seed", "soups")
NEW_SEARCH = OpenApiExample("HighLife", {"rule": "B36/S23", "soups": 10_000}, request_only=True)


class FindPagination(PageNumberPagination):
    """By number, since a census that is still growing has no order that would hold from one page to the next."""

    page_size = max_page_size = 50  # since writing the cells of a huge object takes tens of milliseconds
    page_size_query_param = "page_size"


@extend_schema(tags=["searches"])
class SearchViewSet(viewsets.GenericViewSet[Search]):
    queryset = Search.objects.none()
    serializer_class = forms.SearchSerializer
    lookup_url_kwarg = "id"
    lookup_value_regex = r"[\w-]+"
    permission_classes = (IsAuthenticatedOrReadOnly,)

    @property
    def throttle_scope(self) -> str | None:
        return "searches" if self.action == "create" else None

    def get_object(self) -> Search:
        visible = Search.objects.visible_to(self.request.user).select_related("owner")
        return get_object_or_404(visible, slug=self.kwargs["id"])

    def get_own_object(self) -> Search:
        search = self.get_object()
        if search.owner_id != self.request.user.pk:
            raise PermissionDenied("Only the person who started a search can change or cancel it.")
        return search

    @extend_schema(parameters=[forms.SearchQuerySerializer], responses=forms.ListedSearchSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The public searches and your own, newest first."""
        query = validated_query(forms.SearchQuerySerializer, request)
        searches = Search.objects.findable_by(request.user).brief().select_related("owner")
        if query["mine"]:
            searches = searches.filter(owned_by(request.user))
        if "rule" in query:
            searches = searches.filter(rule=Soups.parse(query["rule"]).rule.text)
        page = forms.ListedSearchSerializer(self.paginate_queryset(searches), many=True, context={"request": request})
        return self.get_paginated_response(page.data)

    @extend_schema(
        request={"application/json": forms.NewSearchSerializer},
        responses={201: forms.SearchSerializer},
        examples=[NEW_SEARCH],
    )
    def create(self, request: Request) -> Response:
        """Start a search: run random soups until they settle, and count the objects that they leave."""
        fields = validated(forms.NewSearchSerializer, request.data)
        series = Soups.parse(fields.pop("rule"), fields.pop("symmetry"), fields.pop("seed"))
        search = services.start_search(series, owner=request.user, **fields)
        location = f"/api/v1/searches/{search.slug}/"
        return Response(self.get_serializer(search).data, status.HTTP_201_CREATED, headers={"Location": location})

    @extend_schema(parameters=[ID])
    def retrieve(self, request: Request, id: str) -> Response:
        """How a search stands, with its whole census so far."""
        while True:  # a shard that is counted between the two reads would make the census disagree with `soups_done`
            search = self.get_object()
            answer = self.get_serializer(search).data
            if Search.objects.filter(pk=search.pk, soups_done=search.soups_done).exists():
                return Response(answer)

    @extend_schema(parameters=[ID], request={"application/json": forms.SearchFieldsSerializer})
    def partial_update(self, request: Request, id: str) -> Response:
        """Change who can see your search."""
        search = self.get_own_object()
        fields = validated(forms.SearchFieldsSerializer, request.data, besides=forms.SearchSerializer().fields)
        if differs(request.data, {name: getattr(search, name) for name in ASKED_FOR}):
            raise Refusal("invalid", "A search's rule, symmetry, seed and soups never change. Start another.")
        Search.objects.filter(pk=search.pk).update(**fields)
        return self.retrieve(request, id)

    @extend_schema(parameters=[ID], responses={200: forms.SearchSerializer})
    def destroy(self, request: Request, id: str) -> Response:
        """Cancel your search, unless it has already ended. What it has found stays."""
        shards.cancel(self.get_own_object())
        return self.retrieve(request, id)

    @extend_schema(parameters=[ID], responses=forms.SearchProgressSerializer)
    @action(["GET"], detail=True)
    def progress(self, request: Request, id: str) -> Response:
        """How a search stands, without its census. Poll this."""
        return Response(forms.SearchProgressSerializer(self.get_object(), context={"request": request}).data)

    @extend_schema(
        parameters=[ID, OpenApiParameter("number", int, OpenApiParameter.PATH)], responses=forms.SoupSerializer
    )
    @action(["GET"], detail=True, url_path=r"soups/(?P<number>[0-9]{1,18})")
    def soup(self, request: Request, id: str, number: str) -> Response:
        """One of its soups, whether or not it has been run yet."""
        search = self.get_object()
        if int(number) >= search.soups:
            raise Refusal("not_found", f"This search's soups are numbered from 0 to {search.soups - 1:,}.")
        return Response({"rle": write_pattern(search.series.soup(int(number)))})

    @extend_schema(parameters=[ID, forms.FindQuerySerializer], responses=forms.FindSerializer(many=True))
    @action(["GET"], detail=True, pagination_class=FindPagination)
    def finds(self, request: Request, id: str) -> Response:
        """Its census, a page at a time, with each object's cells and its place in the gallery."""
        return self.page_of(Tally.of_search(self.get_object()), validated_query(forms.FindQuerySerializer, request))

    @extend_schema(
        operation_id="searches_rule_finds_list",
        parameters=[forms.RuleFindQuerySerializer],
        responses=forms.FindSerializer(many=True),
    )
    @action(["GET"], detail=False, url_path="finds", pagination_class=FindPagination)
    def rule_finds(self, request: Request) -> Response:
        """The same, for all the public searches of a rule together."""
        query = validated_query(forms.RuleFindQuerySerializer, request)
        symmetry = query.pop("symmetry", None)
        series = Soups.parse(query.pop("rule"), symmetry or "C1")
        return self.page_of(Tally.of_rule(series.rule, symmetry and series.symmetry), query)

    def page_of(self, tally: Tally, query: dict[str, Any]) -> Response:
        totals = self.paginate_queryset(tally.totals(**query)) or []
        finds = tally.described(totals, self.request.user)
        return self.get_paginated_response(forms.FindSerializer(finds, many=True).data)


router = SimpleRouter()
router.register("searches", SearchViewSet, basename="api-search")
urlpatterns = router.urls
