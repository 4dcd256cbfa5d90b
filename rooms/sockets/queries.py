"""The few things that sockets need from SQL."""

from collections import defaultdict
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import Model

from rooms import limits
from rooms.access import Access, Person, access_of, look_up
from rooms.database import DatabaseThreads
from rooms.models import ChatMessage, Room
from rooms.refusal import Refusal
from rooms.sockets.viewer import Credential, Viewer

database = DatabaseThreads("sockets", 3)


def enter(slug: str, person: Person, *, with_chat: bool) -> tuple[Access, list[dict[str, Any]]]:
    access = look_up(slug, person, join=True)
    recent = access.room.chat.select_related("author").order_by("-pk")[: limits.CHAT_HISTORY] if with_chat else ()
    return access, [_as_json(message, str(message.author)) for message in recent][::-1]


def say(access: Access, text: str) -> dict[str, Any]:
    message = ChatMessage.objects.create(room=access.room, author_id=access.person.pk, text=text)
    for oldest in access.room.chat.order_by("-pk").values_list("pk", flat=True)[limits.CHAT_HISTORY :][:1]:
        access.room.chat.filter(pk__lte=oldest).delete()
    return _as_json(message, str(access.person))


def _as_json(message: ChatMessage, name: str) -> dict[str, Any]:
    return {"id": message.pk, "by": message.author_id, "name": name, "text": message.text, "at": message.created}


def review(room_id: int, viewers: list[Viewer]) -> list[Access | Refusal]:
    """What each of these sockets may do now, in a number of queries that does not grow with them."""
    room = Room.objects.filter(pk=room_id).first()
    if room is None:
        return [Refusal("deleted", "The owner has deleted this room.")] * len(viewers)
    ids = {viewer.person_id for viewer in viewers}
    people = get_user_model().objects.filter(is_active=True).in_bulk(ids)
    members = {member.user_id: member for member in room.members.filter(user__in=ids)}
    valid = _still_valid([viewer.credential for viewer in viewers])

    def verdict(viewer: Viewer) -> Access | Refusal:
        if viewer.person_id not in people or viewer.credential[:2] not in valid:
            return Refusal("signed_out", "You have been signed out, or your token has been revoked.")
        try:
            return access_of(room, people[viewer.person_id], members.get(viewer.person_id))
        except Refusal as refusal:
            return refusal

    return [verdict(viewer) for viewer in viewers]


def _still_valid(credentials: list[Credential]) -> set[tuple[type[Model], str]]:
    keys = defaultdict(set)
    for credential in credentials:
        keys[credential.model].add(credential.pk)
    return {
        (model, pk)
        for model, pks in keys.items()
        for pk in model._default_manager.filter(pk__in=pks).values_list("pk", flat=True)
    }
