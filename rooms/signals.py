"""Telling open sockets at once that who may do what has changed. They then look for themselves."""

from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.db.models.signals import post_delete, post_save
from django.dispatch import Signal, receiver

from rooms import bus
from rooms.messages import AccessChanged
from rooms.models import Member, Room

removing = Signal()
"""Sent with a `member` whom the owner is about to remove. A receiver may raise a Refusal."""


def review_room(room_id: int, person_id: int | None = None) -> None:
    transaction.on_commit(lambda: async_to_sync(bus.publish)(bus.hubs_group(room_id), AccessChanged(person_id)))


def review_person(person_id: int) -> None:
    rooms = Room.objects.filter(Q(owner=person_id) | Q(members__user=person_id)).exclude(holder="")
    for room_id in rooms.values_list("pk", flat=True).distinct():
        review_room(room_id, int(person_id))  # a session holds it as text


@receiver([post_save, post_delete], sender=Room)
def room_changed(instance: Room, created: bool = False, **_: Any) -> None:
    if not created:
        review_room(instance.pk)


@receiver([post_save, post_delete], sender=Member)
def member_changed(instance: Member, origin: Any = None, **_: Any) -> None:
    if not isinstance(origin, Room):
        review_room(instance.room_id, instance.user_id)


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def person_changed(instance: Any, created: bool, **_: Any) -> None:
    if not created:
        review_person(instance.pk)
