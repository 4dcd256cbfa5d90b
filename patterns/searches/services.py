"""Starting searches within a person's allowance, and forgetting old ones."""

from datetime import timedelta
from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common.accounts import invitation
from common.errors import Refusal
from engine.soups import Soups
from jobs.models import Job
from patterns.searches import limits, shards
from patterns.searches.models import Search
from patterns.sharing import Visibility

DAY = timedelta(days=1)
RETRY_SECONDS = 10


@transaction.atomic
def start_search(series: Soups, soups: int, *, owner: Any, visibility: str = Visibility.PUBLIC) -> Search:
    check_allowance(owner, soups)
    asked = {"rule": series.rule.text, "symmetry": series.symmetry, "seed": series.seed, "soups": soups}
    search = Search.objects.create(**asked, owner=owner, visibility=visibility)
    shards.begin(search)
    return search


def check_allowance(owner: Any, soups: int) -> None:
    """This locks the person, so that searches at the same moment are counted in turn."""
    allowance, remedy = limits.allowance_of(owner), f" {invitation()} to search more." if owner.is_guest else ""
    if soups > allowance.soups:
        detail = f"A search may have up to {allowance.soups:,} soups.{remedy}"
        raise Refusal("invalid", detail, fields={"soups": [detail]})
    get_user_model().objects.select_for_update(no_key=True).filter(pk=owner.pk).first()
    own = Search.objects.filter(owner=owner)
    if (running := own.unfinished().count()) >= limits.UNFINISHED_PER_PERSON:
        detail = f"You have {running} unfinished searches. Wait for one, or cancel it."
        raise Refusal("too_many_jobs", detail, retry_after=RETRY_SECONDS)
    latest = own.filter(created__gt=timezone.now() - DAY).values_list("created", flat=True)[: allowance.searches]
    if len(latest) >= allowance.searches:
        detail = f"You may start {allowance.searches} searches a day.{remedy}"
        raise Refusal("throttled", detail, retry_after=(min(latest) + DAY - timezone.now()).seconds + 1)
    if Search.objects.unfinished().count() >= limits.UNFINISHED_PER_SERVER:
        raise Refusal("busy", "The server has all the searches that it can take. Try later.", retry_after=RETRY_SECONDS)


def expire_searches() -> None:
    """An account's public searches stay, as part of their rule's census."""
    ended = Search.objects.exclude(state__in=Job.UNFINISHED).filter(updated__lt=timezone.now() - limits.KEPT_FOR)
    old = ended.exclude(Q(visibility=Visibility.PUBLIC, owner__is_guest=False))
    for pk in list(old.values_list("pk", flat=True)):  # one at a time, so that none holds SQLite's write lock for long
        old.filter(pk=pk).delete()


def transfer(guest: Any, account: Any) -> None:
    Search.objects.filter(owner=guest).update(owner=account)
