"""Making rooms and changing who is in them."""

from typing import Any, TypeVar

import msgspec
from asgiref.sync import async_to_sync
from django.db import connection, transaction
from django.db.models import Q

from common.errors import Refusal
from engine import Pattern, Rule, Universe
from engine.evolution import universe_for
from engine.rule import LIFE
from engine.space import Topology
from rooms import limits
from rooms.access import Access, Person, access_of
from rooms.ask import ask
from rooms.hosting import journal, reports
from rooms.machine.boards import Shape, centred
from rooms.machine.room import first_entry
from rooms.messages import BoardCopy, Copy, Question
from rooms.models import ChatMessage, Member, Role, Room, Snapshot, Thumbnail, new_key
from rooms.signals import review_room

T = TypeVar("T")


def ask_room(room: Room, question: Question, result: type[T]) -> T:
    if not connection.in_atomic_block:
        connection.close()  # give it back to the pool: the wait can be long
    answer: T = async_to_sync(ask)(room.pk, question, result)
    return answer


def opening_board(
    pattern: Pattern | None,
    *,
    rule: Rule | None = None,
    topology: Topology | None = None,
    width: int | None = None,
    height: int | None = None,
) -> Universe:
    if pattern is None:
        return centred(Pattern.from_cells([]), Shape(rule or LIFE, topology or "torus", width, height))
    if pattern.grid and not (rule or topology or width or height):
        board = universe_for(pattern)
        board.generation = 0
        return board
    topology = topology or ("torus" if width or height else "infinite")
    return centred(pattern, Shape(rule or pattern.rule, topology, width, height))


def create_room(owner: Person, board: Universe, *, name: str = "", **settings: Any) -> Room:
    if Room.objects.filter(owner=owner.pk).count() >= limits.MAX_ROOMS_PER_PERSON:
        raise Refusal("too_many_rooms", f"You have {limits.MAX_ROOMS_PER_PERSON} rooms already. Delete one first.")
    entry, summary, png = first_entry(board), reports.summary(board), reports.thumbnail(board)
    name = (name or f"{owner}'s room")[: limits.MAX_NAME_LENGTH]
    with transaction.atomic():
        room = Room.objects.create(owner_id=owner.pk, name=name, summary=msgspec.to_builtins(summary), **settings)
        journal.append(room.pk, [journal.Row(entry)])
        Thumbnail.objects.create(room=room, png=png)
    return room


def take_snapshot(access: Access, name: str) -> Snapshot:
    if access.room.snapshots.count() >= limits.MAX_SNAPSHOTS:
        raise Refusal("too_many_snapshots", f"A room keeps up to {limits.MAX_SNAPSHOTS} snapshots. Delete one first.")
    copy = ask_room(access.room, Copy(), BoardCopy)
    figures = {"generation": copy.summary.generation, "population": copy.summary.population}
    return access.room.snapshots.create(name=name, author_id=access.person.pk, board=copy.board, **figures)


@transaction.atomic
def join_by_key(key: str, person: Person) -> Access:
    room = Room.objects.filter(Q(editor_key=key) | Q(viewer_key=key)).first()
    if room is None:
        raise Refusal("not_found", "This link does not work: it may have been replaced. Ask for a new one.")
    if room.owner_id == person.pk:
        return access_of(room, person, None)
    member = room.members.filter(user=person.pk).first()
    if member is None and room.locked:
        raise Refusal("locked", "The owner has locked this room, so nobody new can join.")
    # A view link takes nothing from someone who has had an edit link.
    is_editor = key == room.editor_key or (member and member.invited == Role.EDITOR)
    invited = {"invited": Role.EDITOR if is_editor else Role.VIEWER}
    member, _ = room.members.update_or_create(user_id=person.pk, defaults=invited)
    return access_of(room, person, member)


def replace_link(room: Room, role: str) -> None:
    setattr(room, f"{role}_key", new_key())
    room.save(update_fields=[f"{role}_key"])


@transaction.atomic
def give_everyone(room: Room, role: str) -> None:
    room.members.update(assigned=role)
    room.default_role = role
    room.save(update_fields=["default_role"])


@transaction.atomic
def transfer(guest: Person, account: Person) -> None:
    """Give an account all that it had as a guest. Where both were members, a removal or a muting sticks."""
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
