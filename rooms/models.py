import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.crypto import get_random_string

from patterns.models import SavedPattern
from patterns.sharing import Viewer
from rooms import limits


def new_slug() -> str:
    """Unguessable (59 bits), and free of the letters that are misread off a projector."""
    return get_random_string(12, "abcdefghjkmnpqrstuvwxyz23456789")


def new_key() -> str:
    return secrets.token_urlsafe(16)


class Role(models.TextChoices):
    OWNER = "owner"
    EDITOR = "editor"
    VIEWER = "viewer"


class Visibility(models.TextChoices):
    PUBLIC = "public"
    UNLISTED = "unlisted"
    PRIVATE = "private"


class Drawing(models.TextChoices):
    """Who may draw, apart from those whom the owner has given a role by name."""

    EVERYONE = "everyone"
    EDIT_LINK = "edit_link"
    NOBODY = "nobody"


GRANTABLE_ROLES = [choice for choice in Role.choices if choice[0] != Role.OWNER]


class Room(models.Model):
    """Who may do what in a room, and which worker hosts it. Its board is in the journal.

    Its host writes to this row all the time, so always save it with `update_fields`.
    """

    slug = models.SlugField(unique=True, default=new_slug)
    name = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="rooms")
    created = models.DateTimeField(auto_now_add=True)
    origin = models.ForeignKey(
        SavedPattern, models.SET_NULL, null=True, blank=True, related_name="+"
    )  # the pattern that it was opened from

    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.UNLISTED)
    default_role = models.CharField(max_length=6, choices=GRANTABLE_ROLES, default=Role.EDITOR)
    one_role = models.BooleanField(default=False, help_text="Whether the links too grant the default role.")
    reserved = models.JSONField(default=list, blank=True)
    locked = models.BooleanField(default=False)
    editor_key = models.CharField(max_length=22, unique=True, default=new_key)
    viewer_key = models.CharField(max_length=22, unique=True, default=new_key)

    epoch = models.PositiveIntegerField(default=0)
    holder = models.CharField(max_length=32, blank=True)
    leased_until = models.DateTimeField(default=timezone.now, db_index=True)
    summary = models.JSONField(help_text="A rooms.messages.Summary, saved with each renewal of the lease.")
    attempts = models.JSONField(default=list, blank=True, help_text="The commands under way: see hosting/crashes.py.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/r/{self.slug}"

    @property
    def drawing(self) -> Drawing:
        if self.default_role == Role.EDITOR:
            return Drawing.EVERYONE
        return Drawing.NOBODY if self.one_role else Drawing.EDIT_LINK

    def role_of(self, member: "Member | None") -> str:
        """What the owner gave them by name, or else what their way in grants."""
        if member and member.assigned:
            return member.assigned
        return member.invited if member and member.invited and not self.one_role else self.default_role

    def admits(self, member: "Member | None") -> bool:
        """Whether its visibility lets them in. A lock or a removal may still keep them out."""
        return self.visibility != Visibility.PRIVATE or bool(member and (member.assigned or member.invited))

    def origin_for(self, user: Viewer) -> SavedPattern | None:
        """Its visitors were given the room's link, and not that of an unlisted pattern."""
        origin = self.origin
        if not origin or origin.is_closed_to(user):
            return None
        return origin if origin.is_listed or origin.is_owned_by(user) or self.owner_id == user.pk else None

    @property
    def play(self) -> str:
        """The kind of its referee, which is empty in an ordinary room."""
        return str(self.summary.get("play", ""))

    @property
    def viewers(self) -> int:
        """A host that was killed leaves its last count behind."""
        return int(self.summary["viewers"]) if self.leased_until > timezone.now() else 0


class Member(models.Model):
    """Someone who has been in a room."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    assigned = models.CharField(max_length=6, choices=GRANTABLE_ROLES, blank=True, help_text="By the owner.")
    invited = models.CharField(max_length=6, choices=GRANTABLE_ROLES, blank=True, help_text="By a link.")
    muted = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["room", "user"], name="one_membership_a_room"),)

    def __str__(self) -> str:
        return f"{self.user} in {self.room}"

    @property
    def role(self) -> str:
        return self.room.role_of(self)

    @role.setter
    def role(self, role: str) -> None:
        self.assigned = role

    @property
    def can_enter(self) -> bool:
        return not self.removed and self.room.admits(self)


class JournalEntry(models.Model):
    """A rooms.machine.entries.Entry, and the receipt for its command, which can outlive it."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="journal", db_index=False)
    seq = models.BigIntegerField()
    version = models.PositiveSmallIntegerField()
    data = models.BinaryField(null=True)
    author = models.BigIntegerField(null=True, help_text="Not a foreign key: history outlives an account.")
    command_id = models.CharField(max_length=128, blank=True)
    answer = models.BinaryField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["room", "seq"], name="one_entry_a_seq"),)

    def __str__(self) -> str:
        return f"Entry {self.seq} of room {self.room_id}"


class Thumbnail(models.Model):
    room = models.OneToOneField(Room, models.CASCADE, primary_key=True)
    png = models.BinaryField()

    def __str__(self) -> str:
        return f"Thumbnail of room {self.room_id}"


class Snapshot(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="snapshots")
    name = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    generation = models.BigIntegerField()
    population = models.BigIntegerField()
    board = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class ChatMessage(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="chat")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text = models.CharField(max_length=limits.MAX_CHAT_LENGTH)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text
