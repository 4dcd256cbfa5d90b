from typing import Annotated, Any

import msgspec
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from common.addresses import public_address
from common.sentences import sentence_for
from common.text import paragraphs
from play.challenges import limits
from play.challenges.goals import Coordinate, Goal, Region
from play.challenges.models import Attempt, Challenge
from rooms.api.schema import schema_of
from rooms.api.serializers import NameField, PersonSerializer
from rooms.limits import MAX_PAINT_CELLS, MAX_RULE_LENGTH


class TypedField(serializers.Field[Any, Any, Any, Any]):
    """JSON that msgspec checks."""

    kind: Any

    def to_internal_value(self, data: Any) -> Any:
        try:
            return msgspec.convert(data, self.kind)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise serializers.ValidationError(sentence_for(error, "It")) from None

    def to_representation(self, value: Any) -> Any:
        return msgspec.to_builtins(value)


@extend_schema_field(schema_of(Goal))
class GoalField(TypedField):
    kind = Goal


@extend_schema_field(schema_of(Region))
class AreaField(TypedField):
    kind = Region


@extend_schema_field(
    {"type": "array", "items": {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 3}}
)
class CellsField(TypedField):
    kind = Annotated[
        list[Annotated[list[Coordinate], msgspec.Meta(min_length=2, max_length=3)]],
        msgspec.Meta(max_length=MAX_PAINT_CELLS),
    ]


class WordsField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(max_length=limits.MAX_BRIEF_LENGTH, required=False, allow_blank=True)

    def to_internal_value(self, data: Any) -> str:
        return paragraphs(super().to_internal_value(data))


class WordsSerializer(serializers.Serializer[Any]):
    """What may change once pupils have begun."""

    name = NameField()
    brief = WordsField()
    hint = WordsField()


class NewChallengeSerializer(WordsSerializer):
    rule = serializers.CharField(required=False, max_length=MAX_RULE_LENGTH, help_text="Or a .rule file's text.")
    start = serializers.CharField(required=False, allow_blank=True, help_text="RLE that lies at 0,0.")
    area = AreaField(required=False, allow_null=True)
    max_cells = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=limits.MAX_DRAWN_CELLS)
    goal = GoalField()


class ChallengeSerializer(serializers.ModelSerializer[Challenge]):
    url = serializers.SerializerMethodField()
    author = PersonSerializer(allow_null=True, help_text="Null in the built-in course.")
    area = AreaField(source="terms.area", allow_null=True)
    max_cells = serializers.IntegerField(source="terms.max_cells", allow_null=True)
    goal = GoalField(source="terms.goal")
    task = serializers.CharField(source="terms.goal", help_text="The goal as a sentence.")
    solved = serializers.BooleanField(help_text="By you.")

    class Meta:
        model = Challenge
        fields = (
            "slug",
            "url",
            "name",
            "author",
            "brief",
            "hint",
            "rule",
            "start",
            "area",
            "max_cells",
            "goal",
            "task",
            "solved",
        )

    def get_url(self, challenge: Challenge) -> str:
        return public_address(self.context["request"], challenge.get_absolute_url())


class CheckSerializer(serializers.Serializer[Any]):
    cells = CellsField(help_text="What is added to the start: x, y and, if it is not 1, a state.")


class VerdictSerializer(serializers.Serializer[Any]):
    solved = serializers.BooleanField()
    detail = serializers.CharField(help_text="Why, as a sentence.")
    decided = serializers.BooleanField(help_text="False if the check ran out of time.")


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    name = serializers.CharField(source="pupil")
    room = serializers.CharField(source="room.slug", allow_null=True, help_text="Null if they have only sent cells.")
    solved = serializers.BooleanField()

    class Meta:
        model = Attempt
        fields = ("name", "room", "solved", "tries", "detail", "solved_at")


class OwnRoomSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    url = serializers.CharField()


class ShowSerializer(serializers.Serializer[Any]):
    room = serializers.SlugField(allow_null=True, help_text="An attempt's, or null to show none.")


class ShownSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="shown.pupil")
    room = serializers.CharField(source="shown.room.slug")
    since = serializers.DateTimeField(source="shown_at")


class RoomsAttemptSerializer(serializers.Serializer[Any]):
    challenge = ChallengeSerializer()
    attempt = AttemptSerializer()
    view = AreaField(help_text="The part of the board to look at.")
    shown = ShownSerializer(allow_null=True, help_text="The attempt that all pupils may watch.")
    next = serializers.CharField(allow_null=True, help_text="The slug of the course's next challenge.")
