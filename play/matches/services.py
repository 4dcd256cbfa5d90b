"""Starting matches, and seating people."""

import secrets
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.hashers import make_password
from django.db import transaction

from common.errors import Refusal
from jobs import registry
from play.matches import rules
from play.matches.opponent import Level, choose_move
from play.matches.referee import CLOCK_SECONDS, Match, Seat
from rooms import boards, refereeing
from rooms.access import Access, Person, look_up
from rooms.hosting.reports import board_copy
from rooms.machine import referee
from rooms.models import Member, Role, Room
from rooms.signals import removing


def register() -> None:
    referee.register(Match)
    registry.register(choose_move)
    removing.connect(refuse_to_remove_a_player)


def start(person: Person, *, level: Level | None = None, seed: str | None = None, clock: int = CLOCK_SECONDS) -> Room:
    """With a level, against the computer."""
    return _create(person, (_seat_for(person), _computers_seat(level) if level else Seat()), seed, clock)


def report(room: Room) -> dict[str, Any]:
    """The referee's report, with the players' names as they are now."""
    _require_match(room)
    match = refereeing.report(room.pk)
    people = get_user_model().objects.in_bulk([player["id"] for player in match["players"]])
    for player in match["players"]:
        player["name"] = str(people.get(player["id"], player["name"]))
    return match


def join(access: Access) -> None:
    _require_match(access.room)
    if access.role == Role.VIEWER:
        raise Refusal("forbidden", "You can watch this match, but not play in it.")
    refereeing.tell(access.room.pk, access.person, "seat")
    # Whoever is invited stays when a room is made private.
    access.room.members.filter(user=access.person.pk).update(invited=Role.EDITOR)


def rematch(access: Access) -> Access:
    """Offer one, or accept the one on offer. The players change seats."""
    room, person, match = access.room, access.person, report(access.room)
    if all(player["id"] != person.pk for player in match["players"]):
        raise Refusal("forbidden", "Only the two players may ask for a rematch.")
    if match["state"] != "over":
        raise Refusal("match_not_over", "This match is not over yet.")
    offered = match["rematch"] and match["rematch"]["slug"]
    if not Room.objects.filter(slug=offered).exists():
        new = _create_rematch(room, person, match)
        refereeing.tell(room.pk, person, "rematch", slug=new.slug, instead_of=offered)
        if (offered := report(room)["rematch"]["slug"]) != new.slug:
            new.delete()
    there = look_up(offered, person, join=True)
    if report(there.room)["invited"] == person.pk:
        refereeing.tell(there.room.pk, person, "seat")
    return there


def refuse_to_remove_a_player(member: Member, **_: Any) -> None:
    """Otherwise the owner could win by the clock."""
    if member.room.play == Match.kind:
        match = report(member.room)
        if match["state"] == "playing" and any(player["id"] == member.user_id for player in match["players"]):
            raise Refusal("forbidden", "You cannot remove your opponent until the match is over. You can mute them.")


def _require_match(room: Room) -> None:
    if room.play != Match.kind:
        raise Refusal("not_found", "This room is not a match.")


def _seat_for(person: Person) -> Seat:
    return Seat(person=person.pk, name=str(person), is_taken=True)


def _computers_seat(level: Level) -> Seat:
    """The computer is a user, so that scores and history can name it. Nobody can sign up or log in as it."""
    fields = {"display_name": f"Computer ({level})", "is_active": False, "password": make_password(None)}
    computer, _ = get_user_model().objects.get_or_create(username=f"computer:{level}", defaults=fields)
    return Seat(person=computer.pk, name=str(computer), is_taken=True, level=level)


def _create(owner: Person, seats: tuple[Seat, Seat], seed: str | None, clock: int, **settings: Any) -> Room:
    opening = rules.opening(secrets.token_hex(8) if seed is None else seed)
    copy = board_copy(rules.board_of(opening), [seat.person for seat in seats if seat.person])
    match = Match(seats=seats, opening=opening, clock=clock)
    return boards.create_room(owner, copy, name=f"{owner}'s match", referee=match, **settings)


@transaction.atomic
def _create_rematch(room: Room, person: Person, match: dict[str, Any]) -> Room:
    [other] = [player for player in match["players"] if player["id"] != person.pk]
    theirs = _computers_seat(other["level"]) if other["level"] else Seat(person=other["id"], name=other["name"])
    seats = (_seat_for(person), theirs) if other is match["players"][0] else (theirs, _seat_for(person))
    new = _create(person, seats, None, match["clock"], visibility=room.visibility)
    for invited in get_user_model().objects.filter(pk=other["id"], is_active=True):
        new.members.create(user=invited, invited=Role.EDITOR)
    return new
