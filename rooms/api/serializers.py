from typing import Any, get_args

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from common.text import one_line
from engine import Box
from engine.limits import MAX_GRID_SIDE, MIN_GRID_SIDE
from engine.space import Topology
from rooms import limits
from rooms.access import RESERVABLE, access_of
from rooms.api.budget import BudgetSerializer
from rooms.models import GRANTABLE_ROLES, Drawing, Member, Role, Room, Snapshot, Visibility

TOPOLOGIES = get_args(Topology)
MAX_STAYING = 20_000  # within the parameters that a query may have


class NameField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.MAX_NAME_LENGTH, **options)

    def to_internal_value(self, data: Any) -> str:
        name = one_line(super().to_internal_value(data))
        if not name and not self.allow_blank:
            self.fail("blank")
        return name


class PersonSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField(source="*")


class OriginSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    name = serializers.CharField()


class RoomSerializer(serializers.ModelSerializer[Room]):
    """Needs the asker's `access` in its context, or else their `own_memberships` on each room."""

    url = serializers.SerializerMethodField()
    name = NameField()
    owner = PersonSerializer(read_only=True)
    reserved = serializers.ListField(child=serializers.ChoiceField([*map(str, RESERVABLE)]), max_length=len(RESERVABLE))
    drawing = serializers.ChoiceField(Drawing.choices, read_only=True)
    stay = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        max_length=MAX_STAYING,
        write_only=True,
        required=False,
        help_text="With `visibility` private: the ids of those who stay, among those who came by the address.",
    )
    role = serializers.SerializerMethodField()
    rule = serializers.CharField(source="summary.rule", read_only=True)
    topology = serializers.ChoiceField(TOPOLOGIES, source="summary.topology", read_only=True)
    width = serializers.IntegerField(source="summary.width", read_only=True, allow_null=True)
    height = serializers.IntegerField(source="summary.height", read_only=True, allow_null=True)
    colours = serializers.BooleanField(source="summary.colours", read_only=True, default=False)
    generation = serializers.IntegerField(source="summary.generation", read_only=True)
    population = serializers.IntegerField(source="summary.population", read_only=True)
    running = serializers.BooleanField(source="summary.running", read_only=True)
    viewers = serializers.IntegerField(read_only=True)
    thumbnail = serializers.SerializerMethodField()
    origin = serializers.SerializerMethodField(help_text="The pattern that it was opened from, if you may know it.")
    active = serializers.DateTimeField(source="leased_until", read_only=True, help_text="When it was last awake.")

    class Meta:
        model = Room
        fields = (
            *("slug", "url", "name", "owner", "visibility", "default_role", "reserved", "locked", "role"),
            *("rule", "topology", "width", "height", "generation", "population", "running", "viewers"),
            *("thumbnail", "created", "active", "drawing", "stay", "colours", "origin"),
        )
        read_only_fields = ("slug",)

    def get_url(self, room: Room) -> str:
        return str(self.context["request"].build_absolute_uri(room.get_absolute_url()))

    def get_thumbnail(self, room: Room) -> str:
        return f"{self.get_url(room)}.png"

    @extend_schema_field(OriginSerializer(allow_null=True))
    def get_origin(self, room: Room) -> dict[str, str] | None:
        origin = room.origin_for(self.context["request"].user)
        return OriginSerializer(origin).data if origin else None

    @extend_schema_field(serializers.ChoiceField(Role.choices))
    def get_role(self, room: Room) -> str:
        if access := self.context.get("access"):
            return str(access.role)
        return access_of(room, self.context["request"].user, next(iter(room.own_memberships), None)).role  # type: ignore[attr-defined]

    def validate(self, changes: dict[str, Any]) -> dict[str, Any]:
        if "stay" in changes and changes.get("visibility") != Visibility.PRIVATE:
            raise serializers.ValidationError({"stay": 'This goes with "visibility": "private".'})
        return changes


class JoinedRoomSerializer(RoomSerializer):
    notices = serializers.SerializerMethodField(help_text="Sentences to show, as when an edit link gives no editing.")

    class Meta(RoomSerializer.Meta):
        fields = (*RoomSerializer.Meta.fields, "notices")  # type: ignore[assignment]

    def get_notices(self, room: Room) -> list[str]:
        return list(self.context["notices"])


class NewRoomSerializer(serializers.Serializer[Any]):
    name = NameField(required=False, allow_blank=True)
    width = serializers.IntegerField(required=False, allow_null=True, min_value=MIN_GRID_SIDE, max_value=MAX_GRID_SIDE)
    height = serializers.IntegerField(required=False, allow_null=True, min_value=MIN_GRID_SIDE, max_value=MAX_GRID_SIDE)
    topology = serializers.ChoiceField(TOPOLOGIES, required=False)
    rule = serializers.CharField(required=False, max_length=limits.MAX_RULE_LENGTH, help_text="Or a .rule file's text.")
    colours = serializers.BooleanField(required=False, help_text="Cells take the colour of whoever drew them.")
    budget = BudgetSerializer(required=False, allow_null=True)
    pattern = serializers.CharField(required=False, max_length=128, help_text="The slug of a saved pattern.")
    default_role = serializers.ChoiceField(GRANTABLE_ROLES, required=False)
    visibility = serializers.ChoiceField(Visibility.choices, required=False)


class ForkSerializer(serializers.Serializer[Any]):
    name = NameField(required=False, allow_blank=True)


class JoinSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=128)


class RoleSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(GRANTABLE_ROLES)


class DrawingSerializer(serializers.Serializer[Any]):
    drawing = serializers.ChoiceField(Drawing.choices)


class ListQuerySerializer(serializers.Serializer[Any]):
    mine = serializers.BooleanField(default=False, help_text="The rooms that you own or have joined.")


class BoxSerializer(serializers.Serializer[Any]):
    x = serializers.IntegerField(required=False, min_value=-limits.MAX_COORDINATE, max_value=limits.MAX_COORDINATE)
    y = serializers.IntegerField(required=False, min_value=-limits.MAX_COORDINATE, max_value=limits.MAX_COORDINATE)
    width = serializers.IntegerField(required=False, min_value=1, max_value=2 * limits.MAX_COORDINATE)
    height = serializers.IntegerField(required=False, min_value=1, max_value=2 * limits.MAX_COORDINATE)
    wrap = serializers.BooleanField(default=False, help_text="Let the box go round a torus.")
    states = serializers.ChoiceField(["all"], required=False, help_text="Keep the colours of a room that has them.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        wrap, all_states = given.pop("wrap"), given.pop("states", None) == "all"
        if 0 < len(given) < len(Box._fields):
            raise serializers.ValidationError("Give all of x, y, width and height, or none.")
        return {"box": Box(**given) if given else None, "wrap": wrap, "all_states": all_states}


class ScoreSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField(allow_null=True, help_text="Null if the account has gone.")
    state = serializers.IntegerField()
    population = serializers.IntegerField()


class BoardSerializer(serializers.Serializer[Any]):
    generation = serializers.IntegerField()
    population = serializers.IntegerField(help_text="Of the whole board.")
    running = serializers.BooleanField()
    version = serializers.CharField(help_text="For a command's `if_version`.")
    x = serializers.IntegerField(help_text="Where the RLE's corner lies.")
    y = serializers.IntegerField()
    rle = serializers.CharField(allow_null=True, help_text="Null if it is too large: ask for a box, or for board.mc.")
    scores = ScoreSerializer(many=True, required=False, help_text="With `states=all`: each colour on the whole board.")


class RuleSerializer(serializers.Serializer[Any]):
    rule = serializers.CharField()
    text = serializers.CharField(help_text="The same or, for a table that is not built in, its whole .rule file.")


class AckSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    id = serializers.CharField()
    generation = serializers.IntegerField()
    population = serializers.IntegerField()
    version = serializers.CharField()
    seq = serializers.IntegerField(required=False, help_text="For an undo's `of`.")
    epoch = serializers.IntegerField()
    frame = serializers.IntegerField()
    notices = serializers.ListField(child=serializers.CharField())


class MomentSerializer(serializers.Serializer[Any]):
    seq = serializers.IntegerField()
    generation = serializers.IntegerField()


class MarkSerializer(MomentSerializer):
    until = serializers.IntegerField()
    action = serializers.CharField()
    by = serializers.IntegerField(allow_null=True)
    name = serializers.CharField(allow_null=True)


class HistorySerializer(serializers.Serializer[Any]):
    now = MomentSerializer()
    marks = MarkSerializer(many=True)
    future = MarkSerializer(many=True, help_text="What the latest rewinds have left behind.")


class SnapshotSerializer(serializers.ModelSerializer[Snapshot]):
    name = NameField()
    by = serializers.IntegerField(source="author_id", read_only=True, allow_null=True)

    class Meta:
        model = Snapshot
        fields = ("id", "name", "generation", "population", "by", "created")
        read_only_fields = ("generation", "population")


class MemberSerializer(serializers.ModelSerializer[Member]):
    id = serializers.IntegerField(source="user_id", read_only=True)
    name = serializers.CharField(source="user", read_only=True)
    role = serializers.ChoiceField(GRANTABLE_ROLES)
    invited = serializers.SerializerMethodField(help_text="Whether they have used a link, or were let stay.")
    can_enter = serializers.BooleanField(read_only=True)

    class Meta:
        model = Member
        fields = ("id", "name", "role", "muted", "removed", "invited", "can_enter")

    def get_invited(self, member: Member) -> bool:
        return bool(member.invited)


class LinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField()
    qr = serializers.CharField(help_text="An SVG, as a data: URL.")


class LinksSerializer(serializers.Serializer[Any]):
    address = LinkSerializer()
    editor = LinkSerializer()
    viewer = LinkSerializer()
