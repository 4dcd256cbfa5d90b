"""A pupil's attempt: its room, its checks, and who else may see it."""

from collections.abc import Iterable
from typing import Any

import msgspec
from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Now
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from common.errors import Refusal
from jobs import queue, registry
from jobs.work import unwatched
from play.challenges import limits, work
from play.challenges.goals import Verdict
from play.challenges.models import Attempt, Challenge
from play.challenges.referee import ChallengeReferee
from rooms import boards, bus
from rooms.access import Person
from rooms.hosting.frames import text
from rooms.machine.referee import register as register_referee
from rooms.messages import BoardCopy, Relay
from rooms.models import Member, Role, Room, Visibility
from rooms.refereeing import report

SPEED = 8.0  # generations a second, at which a beginner can follow


def register() -> None:
    register_referee(ChallengeReferee)
    registry.register(work.vet_rule, work.open_attempt, work.check_drawing)


def find_attempt(challenge: Challenge, person: Person) -> Attempt | None:
    return challenge.attempts.filter(pupil=person.pk).select_related("room").order_by("pk").last()


@transaction.atomic
def attempt_of(challenge: Challenge, person: Person) -> Attempt:
    """Until the transaction ends, nothing else changes who attempts the challenge or what they are shown."""
    challenge = Challenge.objects.select_for_update(no_key=True).get(pk=challenge.pk)
    if attempt := find_attempt(challenge, person):
        return attempt
    is_pupil = challenge.author_id and not challenge.is_by(person.pk)
    if is_pupil and challenge.pupils_attempts().count() >= limits.MAX_PUPILS:
        raise Refusal("too_many_pupils", f"This challenge has its {limits.MAX_PUPILS} pupils. Ask for another link.")
    if is_pupil and challenge.shown and challenge.shown.room:
        _let_in(challenge.shown.room, [person.pk], Role.VIEWER)
    return challenge.attempts.create(pupil_id=person.pk)


def open_room(challenge: Challenge, person: Person, *, asker: str) -> tuple[Room, bool]:
    """Their room, and whether it is new."""
    if (attempt := find_attempt(challenge, person)) and attempt.room:
        return attempt.room, False
    copy = _starting_board(challenge, asker)
    with transaction.atomic():
        if (attempt := attempt_of(challenge, person)).room:
            return attempt.room, False
        referee = ChallengeReferee(terms=challenge.terms)
        attempt.room = boards.create_room(
            person, copy, name=challenge.name, referee=referee, speed=SPEED, visibility=Visibility.PRIVATE
        )
        attempt.save(update_fields=["room"])
        if challenge.author_id and not challenge.is_by(person.pk):
            _let_in(attempt.room, [challenge.author_id], Role.EDITOR)
    return attempt.room, True


def _starting_board(challenge: Challenge, asker: str) -> BoardCopy:
    """Placing cells of more than two states may take kernels that have yet to be compiled."""
    source, rule = msgspec.json.encode(challenge.terms), challenge.terms.pattern.rule
    is_light = rule.states == 2 and not rule.needs_compiling
    copy = work.open_attempt(source, unwatched) if is_light else queue.run(work.open_attempt, source, asker=asker)
    return msgspec.json.decode(copy, type=BoardCopy)


def _let_in(room: Room, people: Iterable[int], role: str) -> None:
    Member.objects.bulk_create([Member(room=room, user_id=pk, assigned=role) for pk in people], ignore_conflicts=True)


def check(challenge: Challenge, cells: Any, *, asker: str) -> Verdict:
    if verdict := work.judge_if_light(challenge.terms, cells):
        return verdict
    return Verdict(**queue.run(work.check_drawing, msgspec.json.encode(challenge.terms), {"cells": cells}, asker=asker))


def check_room(attempt: Attempt, *, asker: str) -> Verdict:
    assert attempt.room_id
    record(attempt, verdict := check(attempt.challenge, report(attempt.room_id)["cells"], asker=asker))
    return verdict


def record(attempt: Attempt, verdict: Verdict) -> None:
    """What has been solved stays solved."""
    solved = {"solved_at": Coalesce("solved_at", Now())} if verdict.solved else {}
    Attempt.objects.filter(pk=attempt.pk).update(tries=F("tries") + 1, detail=verdict.detail, **solved)
    announce([attempt.room_id], **verdict._asdict())


@transaction.atomic
def show(challenge: Challenge, attempt: Attempt | None) -> None:
    """Let every pupil watch this attempt, and no other."""
    challenge = Challenge.objects.select_for_update(no_key=True).get(pk=challenge.pk)
    if challenge.shown == attempt:
        return
    if challenge.shown:
        Member.objects.filter(room=challenge.shown.room_id).exclude(user=challenge.author_id).delete()
    if attempt and attempt.room:
        others = challenge.pupils_attempts().exclude(pupil=attempt.pupil_id)
        _let_in(attempt.room, others.values_list("pupil", flat=True), Role.VIEWER)
    challenge.shown, challenge.shown_at = attempt, timezone.now()
    challenge.save(update_fields=["shown", "shown_at"])
    announce_to_all(challenge)


def announce_to_all(challenge: Challenge) -> None:
    announce(challenge.attempts.values_list("room", flat=True))


def announce(room_ids: Iterable[int | None], **verdict: Any) -> None:
    """Tell the rooms' pages that there is news of their attempts. They then look for themselves."""
    message = Relay(text({"type": "challenge", "verdict": verdict or None}))
    groups = [bus.hubs_group(room_id) for room_id in room_ids if room_id]

    async def publish() -> None:
        for group in groups:
            await bus.publish(group, message)

    transaction.on_commit(async_to_sync(publish))


@transaction.atomic
def transfer(guest: Person, account: Person) -> None:
    """Give an account the challenges and the progress that it had as a guest."""
    Challenge.objects.filter(author=guest.pk).update(author=account.pk)
    Attempt.objects.filter(pupil=guest.pk).update(pupil=account.pk)


@receiver(post_delete, sender=Attempt)
def attempt_deleted(instance: Attempt, **_: Any) -> None:
    if instance.room_id:
        Room.objects.filter(pk=instance.room_id).delete()
