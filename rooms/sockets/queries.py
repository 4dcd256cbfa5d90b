"""The few things that sockets need from SQL."""

from collections import defaultdict
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AnonymousUser

from common.database import Batches, DatabaseThreads
from common.errors import Refusal
from rooms import limits
from rooms.access import Access, Person, access_of, no_such_room
from rooms.models import ChatMessage, Member, Room
from rooms.sockets.viewer import NOBODY, Credential, Viewer
from rooms.sockets.wire import frame

database = DatabaseThreads("sockets", 3)

Admission = tuple[Access, bytes]  # what they may do, and the recent chat
Members = dict[tuple[int, int], Member]  # by room and person


def _admit_all(arrivals: list[tuple[str, Person]]) -> list[Admission | Refusal]:
    by_room: dict[str, list[Person]] = defaultdict(list)
    for slug, person in arrivals:
        by_room[slug].append(person)
    rooms = Room.objects.in_bulk(by_room, field_name="slug")
    verdicts = {slug: iter(_admit(room, by_room[slug])) for slug, room in rooms.items()}
    return [next(verdicts[slug]) if slug in rooms else no_such_room() for slug, _ in arrivals]


admissions = Batches(database, _admit_all)
"""Ask with a room's slug and a person. Those who arrive together share their queries, and one copy of the chat."""


def _admit(room: Room, people: list[Person]) -> list[Admission | Refusal]:
    """Those who are let in become members."""
    members = _members({room.pk}, {person.pk for person in people})
    verdicts = [_verdict(room, person, members) for person in people]
    admitted = {verdict.person.pk for verdict in verdicts if isinstance(verdict, Access)} - {None}
    # In one order, or two inserts could deadlock.
    newcomers = sorted(admitted - {pk for _, pk in members} - {room.owner_id})
    Member.objects.bulk_create([Member(room=room, user_id=pk) for pk in newcomers], ignore_conflicts=True)
    recent = room.chat.select_related("author").order_by("-pk")[: limits.CHAT_HISTORY]
    chat = frame({"type": "chat", "messages": [_as_json(message, str(message.author)) for message in recent][::-1]})
    return [(verdict, chat) if isinstance(verdict, Access) else verdict for verdict in verdicts]


def _members(rooms: set[int], people: set[int]) -> Members:
    return {
        (member.room_id, member.user_id): member for member in Member.objects.filter(room__in=rooms, user__in=people)
    }


def _verdict(room: Room, person: Person, members: Members) -> Access | Refusal:
    try:
        return access_of(room, person, members.get((room.pk, person.pk)))
    except Refusal as refusal:
        return refusal


def say(access: Access, text: str) -> dict[str, Any]:
    message = ChatMessage.objects.create(room=access.room, author_id=access.person.pk, text=text)
    for oldest in access.room.chat.order_by("-pk").values_list("pk", flat=True)[limits.CHAT_HISTORY :][:1]:
        access.room.chat.filter(pk__lte=oldest).delete()
    return _as_json(message, str(access.person))


def _as_json(message: ChatMessage, name: str) -> dict[str, Any]:
    return {"id": message.pk, "by": message.author_id, "name": name, "text": message.text, "at": message.created}


def review(viewers: list[Viewer]) -> list[Access | Refusal]:
    """What each of these sockets may do now, in a number of queries that does not grow with them."""
    rooms = Room.objects.in_bulk({viewer.access.room.pk for viewer in viewers})
    ids = {viewer.person_id for viewer in viewers}
    people = get_user_model().objects.filter(is_active=True).in_bulk(ids) | {NOBODY: AnonymousUser()}
    members = _members(set(rooms), ids)
    valid = _still_valid(
        {viewer.credential: people[viewer.person_id] for viewer in viewers if viewer.person_id in people}
    )

    def verdict(viewer: Viewer) -> Access | Refusal:
        if (room := rooms.get(viewer.access.room.pk)) is None:
            return Refusal("deleted", "The owner has deleted this room.")
        if viewer.credential not in valid:
            return Refusal("signed_out", "You have been signed out, or your token has been revoked.")
        return _verdict(room, people[viewer.person_id], members)

    return [verdict(viewer) for viewer in viewers]


def _still_valid(holders: dict[Credential, Person]) -> set[Credential]:
    kinds: dict[Any, dict[str, Person]] = defaultdict(dict)
    for credential, person in holders.items():
        kinds[credential.still_valid][credential.key] = person
    valid_keys = {still_valid: still_valid(people) for still_valid, people in kinds.items()}
    return {credential for credential in holders if credential.key in valid_keys[credential.still_valid]}
