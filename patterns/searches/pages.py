"""A search's page, and a rule's. Scripts fill in the census from the API."""

from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from engine import LifeError, Rule
from engine.analysis.stepper import is_sparse
from engine.evolution import definition_on
from engine.rule import LIFE, NAMED_RULES
from engine.soups import SYMMETRIES, Soups
from engine.soups.census import TRIAL
from engine.soups.seeds import LONGEST_SEED
from engine.space import Space
from jobs.models import Job
from patterns.searches import limits
from patterns.searches.finds import Tally
from patterns.searches.models import Search
from patterns.searches.serializers import SearchProgressSerializer, SeriesSerializer
from patterns.sharing import owned_by

SEARCHES_SHOWN = 8
RULES_SHOWN = 16
SIZES = (1000, 10_000, 100_000, 1_000_000, 10_000_000)
USUAL_SOUPS = 100_000


def searchable_names() -> dict[str, str]:
    """The names of the well-known rules that can be searched, by spelling."""
    return {rule.text: name for name, rule in NAMED_RULES.items() if is_sparse(rule)}


def about(request: HttpRequest, rule: Rule) -> tuple[dict[str, Any], dict[str, Any]]:
    """What both pages' templates need to know of a rule, and what their scripts do."""
    context = {"rule": rule.text, "rule_name": searchable_names().get(rule.text), "rule_url": url_of(rule.text)}
    may_list = request.user.is_authenticated and not request.user.is_guest
    return context, {"rule": rule.text, "definition": definition_on(rule, Space()), "mayList": may_list}


def url_of(rule: str) -> str:
    return f"/explore?{urlencode({'rule': rule}, safe='/')}"


@require_safe
def search_page(request: HttpRequest, slug: str) -> HttpResponse:
    shown = get_object_or_404(Search.objects.visible_to(request.user), slug=slug)
    context, data = about(request, shown.series.rule)
    data["search"] = SearchProgressSerializer(shown, context={"request": request}).data
    return render(request, "searches/search.html", {**context, "search": shown, "data": data})


@require_safe
def rule_page(request: HttpRequest) -> HttpResponse:
    typed, symmetry = request.GET.get("rule", "").strip() or LIFE.text, request.GET.get("symmetry")
    context = {"typed": typed, "limits": limits, **choices(request)}
    try:
        series = Soups.parse(typed[: limits.MAX_RULE + 1], symmetry or "C1")
    except LifeError as error:
        return render(request, "searches/rule.html", {**context, "error": error.detail}, status=400)
    return render(request, "searches/rule.html", context | census(request, series.rule, symmetry and series.symmetry))


def choices(request: HttpRequest) -> dict[str, Any]:
    """What else there is to look at, and to search."""
    names, own = searchable_names(), Search.objects.filter(owned_by(request.user)).brief()
    explored = Search.objects.public().values("rule").annotate(count=Count("pk"), last=Max("pk"))
    rules = [row["rule"] for row in explored.order_by("-count", "-last")[:RULES_SHOWN]]
    return {
        "names": names,
        "explored": [(names.get(rule, rule), url_of(rule)) for rule in rules],
        "running": own.unfinished(),
        "own": own.exclude(state__in=Job.UNFINISHED)[:SEARCHES_SHOWN],
        "sizes": [size for size in SIZES if size <= limits.allowance_of(request.user).soups],
        "usual_soups": USUAL_SOUPS,
        "all_symmetries": SYMMETRIES,
        "longest_seed": LONGEST_SEED,
    }


def census(request: HttpRequest, rule: Rule, symmetry: str | None) -> dict[str, Any]:
    tally, public = Tally.of_rule(rule, symmetry), Search.objects.public().filter(rule=rule.text)
    context, data = about(request, rule)
    longest = [{**each, "search": SeriesSerializer(each["search"]).data} for each in tally.longest()]
    return {
        **context,
        "tally": tally,
        "objects": tally.totals().count(),
        "new_objects": tally.totals(new=True).count(),
        "is_explosive": tally.soups >= TRIAL and all(each.stopped == Search.Stop.EXPLOSIVE for each in tally.searches),
        "symmetry": symmetry,
        "symmetries": public.order_by("symmetry").values_list("symmetry", flat=True).distinct(),
        "recent": public.brief()[:SEARCHES_SHOWN],
        "data": {**data, "symmetry": symmetry or None, "soups": tally.soups, "longest": longest},
    }


urlpatterns = [path("explore", rule_page), path("s/<slug:slug>", search_page)]
