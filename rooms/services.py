"""Changing who is in a room."""

import logging
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import F, Q

from common.errors import Refusal
from rooms import refereeing
from rooms.access import Access, Person, access_of, locked_out
from rooms.ask import Unreachable
from rooms.models import ChatMessage, Drawing, Member, Role, Room, Snapshot, Visibility, new_key
from rooms.signals import review_room

logger = logging.getLogger(__name__)

ROOMS_TOLD_OF_LOGIN = 20  # the latest with colours that a guest has been in; each has to be woken


@transaction.atomic
def join_by_key(key: str, person: Person) -> tuple[Access, list[str]]:
    """What they may do there, and a notice if that is less than the link promised."""
    room = Room.objects.filter(Q(editor_key=key) | Q(viewer_key=key)).first()
    if room is None:
        raise Refusal("not_found", "This link does not work: it may have been replaced. Ask for a new one.")
    if room.owner_id == person.pk:
        return access_of(room, person, None), []
    member = room.members.filter(user=person.pk).first()
    if member is None and room.locked:
        raise locked_out()
    # A view link takes nothing from someone who has had an edit link.
    is_editor = key == room.editor_key or (member and member.invited == Role.EDITOR)
    invited = {"invited": Role.EDITOR if is_editor else Role.VIEWER}
    member, _ = room.members.update_or_create(user_id=person.pk, defaults=invited)
    access = access_of(room, person, member)
    if key == room.editor_key and access.role == Role.VIEWER:
        whom = "you" if member.assigned else "everyone"
        return access, [f"That is an edit link, but the owner has made {whom} view-only for now."]
    return access, []


def replace_link(room: Room, role: str) -> None:
    setattr(room, f"{role}_key", new_key())
    room.save(update_fields=[f"{role}_key"])


@transaction.atomic
def change_room(room: Room, *, stay: list[int] | None = None, **changes: Any) -> None:
    """With `stay`, those members count as invited, and no other who came by the address gets into a private room."""
    if changes.get("default_role", room.default_role) != room.default_role:
        changes.setdefault("one_role", False)  # the default role alone is about the address, not the links
    for field, value in changes.items():
        setattr(room, field, value)
    if stay is not None:
        room.members.filter(invited="", user__in=stay).update(invited=room.default_role)
        room.members.filter(invited="").update(assigned="")
    room.save(update_fields=list(changes))


@transaction.atomic
def give_everyone(room: Room, role: str) -> None:
    """Every member so far, and whoever comes by the address."""
    room.members.update(assigned=role)
    change_room(room, default_role=role, one_role=False)


@transaction.atomic
def set_drawing(room: Room, drawing: Drawing) -> None:
    """It holds for all, now and later, so it ends the roles given by name. It puts nobody out."""
    if room.visibility == Visibility.PRIVATE:
        room.members.filter(invited="").update(invited=F("assigned"))
    room.members.update(assigned="")
    role = Role.EDITOR if drawing == Drawing.EVERYONE else Role.VIEWER
    change_room(room, default_role=role, one_role=drawing != Drawing.EDIT_LINK)


@transaction.atomic
def transfer(guest: Person, account: Person) -> None:
    """Give an account all that it had as a guest. Where both were members, a removal or a muting sticks."""
    _hand_colours_over(guest.pk, account)
    for membership in Member.objects.filter(user=guest.pk):
        kept, _ = Member.objects.get_or_create(room_id=membership.room_id, user_id=account.pk)
        kept.assigned, kept.invited = kept.assigned or membership.assigned, kept.invited or membership.invited
        kept.muted, kept.removed = kept.muted or membership.muted, kept.removed or membership.removed
        kept.save()
    for room_id in Room.objects.filter(owner=guest.pk).values_list("pk", flat=True):
        review_room(room_id)
    Room.objects.filter(owner=guest.pk).update(owner=account.pk)
    Member.objects.filter(Q(user=guest.pk) | Q(user=account.pk, room__owner=account.pk)).delete()
    Snapshot.objects.filter(author=guest.pk).update(author=account.pk)
    ChatMessage.objects.filter(author=guest.pk).update(author=account.pk)


def _hand_colours_over(guest_id: int, account: Person) -> None:
    """They are in the rooms' journals, which only hosts write. In a match, the seat goes with the colour."""
    rooms = Room.objects.filter(Q(owner=guest_id) | Q(members__user=guest_id), summary__colours=True).distinct()
    latest = [room.pk for room in rooms.order_by("-leased_until")[:ROOMS_TOLD_OF_LOGIN]]

    def tell_rooms() -> None:
        try:
            for room_id in latest:
                with suppress(Refusal):  # they only watched
                    refereeing.tell(room_id, account, "login", guest=guest_id)
        except Unreachable:
            logger.warning("Could not give person %s the colours and seats that they had as a guest", account.pk)

    transaction.on_commit(tell_rooms)
