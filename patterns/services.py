"""What people do to the library. The API, the pages and the command line all come through here."""

import base64
import hashlib
import json
import re
from datetime import datetime
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from common import text
from common.accounts import invitation
from common.database import large_write
from common.errors import Refusal
from jobs.models import Job
from patterns import limits
from patterns.computing import work
from patterns.models import Like, PatternFile, Phase, Piece, Report, SavedPattern
from patterns.processing import queue_analysis
from patterns.sharing import Shareable, Viewer, Visibility

UNTITLED = "Untitled pattern"


def digest_of(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()


def name_of_file(file_name: str) -> str:
    """What to call a pattern whose file has no name line."""
    stem = PurePath(re.sub(r"\.gz$", "", file_name, flags=re.IGNORECASE)).stem
    return text.one_line(stem)[: limits.MAX_NAME].strip()


def check_may_list(owner: Any, visibility: str | None) -> None:
    if visibility == Visibility.PUBLIC and owner is not None and owner.is_guest:
        detail = f"Listing a pattern in the gallery needs an account. {invitation()}, or share it as unlisted."
        raise Refusal("account_needed", detail)


def submission_time(owner: Any, visibility: str) -> datetime | None:
    """Now, if what this person has just made or changed must wait for approval."""
    must_wait = settings.APPROVAL and visibility == Visibility.PUBLIC and owner is not None and not owner.is_staff
    return timezone.now() if must_wait else None


def check_allowance(owner: Any, more_bytes: int) -> None:
    """Call this in a transaction: it locks the person, so that uploads at the same moment are counted in turn."""
    get_user_model().objects.select_for_update(no_key=True).filter(pk=owner.pk).first()
    allowance = limits.GUEST_ALLOWANCE if owner.is_guest else limits.ACCOUNT_ALLOWANCE
    used = SavedPattern.objects.filter(owner=owner).aggregate(count=Count("pk"), size=Sum("source_bytes", default=0))
    if used["count"] >= allowance.patterns or used["size"] + more_bytes > allowance.megabytes * 2**20:
        remedy = f"{invitation()} for more room, or delete some." if owner.is_guest else "Delete some to make room."
        detail = f"You may keep {allowance.patterns:,} patterns, of {allowance.megabytes:,} MB in all. {remedy}"
        raise Refusal("too_many_patterns", detail)


def unsaved_pattern(source: bytes, facts: dict[str, Any], file_name: str = "", **fields: Any) -> SavedPattern:
    """What `fields` leave out comes from the file, and failing a name in it, from the file's or the parent's."""
    said = {key: value for key, value in facts.items() if key not in ("notices", "setup", "parsed")}
    inherited = parent.name if (parent := fields.get("parent")) else UNTITLED
    name = fields.pop("name", "") or facts["name"] or name_of_file(file_name) or inherited
    return SavedPattern(**{**said, **fields, "name": name}, digest=digest_of(source), source_bytes=len(source))


def save_pattern(
    source: bytes, *, owner: Any, facts: dict[str, Any] | None = None, in_bulk: bool = False, **fields: Any
) -> SavedPattern:
    """Keep a file, and have it analysed and drawn. `facts` are from `work.describe`, if that has been done."""
    check_may_list(owner, fields.get("visibility"))
    facts = facts or work.describe(source)
    pattern = unsaved_pattern(source, facts, owner=owner, **fields)
    if not in_bulk:  # only whoever runs the server can import
        pattern.submitted = submission_time(owner, pattern.visibility)
    files = {PatternFile.SOURCE: source, PatternFile.PARSED: base64.b64decode(facts["parsed"])}
    if pattern.grid or not pattern.has_spelled_rule:  # else the rule's spelling says it all
        files[PatternFile.SETUP] = json.dumps(facts["setup"]).encode()
    with large_write(sum(map(len, files.values()))), transaction.atomic():
        if owner is not None:
            check_allowance(owner, len(source))
        pattern.save()
        PatternFile.objects.bulk_create(PatternFile(pattern=pattern, role=role, data=files[role]) for role in files)
        queue_analysis(pattern, in_bulk=in_bulk)
    return pattern


@transaction.atomic
def update_pattern(pattern: SavedPattern, **fields: Any) -> SavedPattern:
    # Read again under a lock, so as not to write over an analysis or a like that has come in since.
    pattern = SavedPattern.objects.select_for_update().get(pk=pattern.pk)
    check_may_list(pattern.owner, fields.get("visibility"))
    if any(getattr(pattern, name) != value for name, value in fields.items()):
        pattern.submitted = submission_time(pattern.owner, fields.get("visibility", pattern.visibility))
    for name, value in fields.items():
        setattr(pattern, name, value)
    pattern.name = pattern.name or UNTITLED
    pattern.save()
    return pattern


def fork_pattern(parent: SavedPattern, *, owner: Any, **fields: Any) -> SavedPattern:
    """A copy of one's own, which credits its parent. It stays hidden if staff have hidden the parent."""
    check_may_list(owner, fields.get("visibility"))
    not_inherited = ("id", "slug", "owner", "parent", "visibility", "is_preset", "category", "like_count", "created")
    inherited = {f.name: getattr(parent, f.name) for f in parent._meta.concrete_fields if f.name not in not_inherited}
    visibility = Visibility.PRIVATE if parent.visibility == Visibility.PRIVATE else Visibility.UNLISTED
    name = fields.pop("name", "") or parent.name
    fork = SavedPattern(**{**inherited, "visibility": visibility, **fields, "name": name}, owner=owner, parent=parent)
    fork.submitted = submission_time(owner, fork.visibility)
    with large_write(parent.source_bytes), transaction.atomic():
        check_allowance(owner, parent.source_bytes)
        fork.save()
        PatternFile.objects.bulk_create(PatternFile(pattern=fork, role=f.role, data=f.data) for f in parent.files.all())
        Phase.objects.bulk_create(Phase(pattern=fork, shape=phase.shape) for phase in parent.phases.all())
        Piece.objects.bulk_create(Piece(pattern=fork, key=each.key, places=each.places) for each in parent.pieces.all())
        if not fork.kind:
            queue_analysis(fork)
    return fork


def duplicates_of(pattern: SavedPattern, user: Viewer) -> QuerySet[SavedPattern]:
    """The same object in another position, orientation or phase, among what this person could find anyway."""
    findable = SavedPattern.objects.findable_by(user).exclude(pk=pattern.pk).order_by("id")
    return findable.same_object(
        shape=pattern.shape, fingerprint=pattern.fingerprint, phases=pattern.phases.values_list("shape", flat=True)
    )


@transaction.atomic
def set_like(pattern: SavedPattern, person: Any, *, liked: bool) -> int:
    """Return the new number of likes. The lock makes simultaneous likes count in turn."""
    row = SavedPattern.objects.filter(pk=pattern.pk).values_list("like_count", flat=True)
    row.select_for_update().get()
    if liked:
        Like.objects.get_or_create(pattern=pattern, person=person)
    else:
        Like.objects.filter(pattern=pattern, person=person).delete()
    return row.get()


@transaction.atomic
def report(subject: Shareable, *, reporter: Viewer, reason: str = "") -> None:
    """A person has one open report on each thing; reporting again replaces its reason."""
    again = reporter.pk and subject.reports.filter(reporter=reporter.pk, resolved=False).update(reason=reason)
    if not again:
        subject.reports.create(reporter_id=reporter.pk, reason=reason)


@transaction.atomic
def transfer(guest: Any, account: Any) -> None:
    """Give an account all that a guest had, even beyond its allowance: nothing is lost by logging in."""
    SavedPattern.objects.filter(owner=guest).update(owner=account)
    Job.objects.filter(owner=guest).update(owner=account)
    Report.objects.filter(reporter=guest).update(reporter=account)
    Like.objects.filter(person=guest, pattern__likes__person=account).delete()
    Like.objects.filter(person=guest).update(person=account)
