"""Who may do what in a room. REST and the socket both ask here."""

from dataclasses import dataclass
from typing import Any, Protocol

from common.errors import Refusal
from rooms.commands import Power
from rooms.machine.referee import KINDS
from rooms.models import Member, Role, Room

RESERVABLE = (Power.RUN, Power.CLEAR, Power.RANDOMIZE, Power.REWIND, Power.SETTINGS)
POWERS: dict[str, frozenset[Power]] = {
    Role.VIEWER: frozenset({Power.CHAT}),
    Role.EDITOR: frozenset({Power.CHAT, Power.DRAW, *RESERVABLE}),
    Role.OWNER: frozenset(Power),
}


class Person(Protocol):
    """All that this app knows of a user, with `str()` for their name."""

    @property
    def pk(self) -> Any: ...

    @property
    def is_authenticated(self) -> bool: ...


@dataclass(frozen=True)
class Access:
    room: Room
    person: Person
    role: str
    muted: bool = False

    @property
    def powers(self) -> frozenset[Power]:
        powers = POWERS[self.role] & KINDS[self.room.play].powers
        if self.role == Role.OWNER:
            return powers
        return powers - set(self.room.reserved) - ({Power.CHAT} if self.muted else set())

    def require(self, power: Power | None) -> None:
        if power is None or power in self.powers:
            return
        if power not in KINDS[self.room.play].powers:
            raise Refusal("forbidden", f"Nobody may do that in a {self.room.play}.")
        if power == Power.CHAT:
            raise Refusal("forbidden", "The owner has muted you.")
        if self.role == Role.VIEWER and power != Power.MANAGE:
            raise Refusal("forbidden", "You can watch this room, but not change it.")
        raise Refusal("forbidden", "Only the room's owner may do that.")


def no_such_room() -> Refusal:
    return Refusal("not_found", "There is no such room. It may have been deleted, or be private.")


def locked_out() -> Refusal:
    return Refusal("locked", "The owner has locked this room, so nobody new can join. Ask them to open it.")


def access_of(room: Room, person: Person, member: Member | None) -> Access:
    """What the person may do, given their membership if they have one. Refuses someone who may not even look."""
    if person.pk == room.owner_id:
        return Access(room, person, Role.OWNER)
    if member and member.removed:
        raise Refusal("removed", "The owner has removed you from this room. Only they can let you back in.")
    if member and not room.admits(member):  # they have been inside, so its existence is no secret
        raise Refusal("not_found", "The owner has made this room private. Ask them for an invitation.")
    if not room.admits(member):
        raise no_such_room()
    if member is None and room.locked:
        raise locked_out()
    if not person.is_authenticated:
        return Access(room, person, Role.VIEWER, muted=True)
    return Access(room, person, room.role_of(member), muted=bool(member and member.muted))


def look_up(slug: str, person: Person, *, join: bool = False) -> Access:
    """With `join`, someone who is let in becomes a member."""
    room = Room.objects.select_related("owner").filter(slug=slug).first()
    if room is None:
        raise no_such_room()
    is_visitor = person.is_authenticated and person.pk != room.owner_id
    member = room.members.filter(user=person.pk).first() if is_visitor else None
    access = access_of(room, person, member)
    if join and is_visitor and member is None:
        Member.objects.bulk_create([Member(room=room, user_id=person.pk)], ignore_conflicts=True)
    return access
