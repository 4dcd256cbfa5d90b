"""Saved patterns, in and out."""

from collections.abc import Sequence
from typing import Any, get_args

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request

from common import text
from common.api.files import StatesSerializer, TextFileSerializer, UploadedFileSerializer
from engine.analysis.trends import Growth, Variety
from patterns import downloads, limits
from patterns.api import examples
from patterns.models import Category, Kind, Like, SavedPattern
from patterns.sharing import Viewer, Visibility


class TextField(serializers.CharField):
    """Takes any text, and keeps what can be shown: a line break or a NUL in a name becomes a space."""

    def __init__(self, max_length: int, *, multiline: bool = False, **options: Any) -> None:
        super().__init__(max_length=max_length, **{"required": False, "allow_blank": True, **options})
        self.tidy = text.paragraphs if multiline else text.one_line

    def to_internal_value(self, data: Any) -> str:
        tidied = self.tidy(super().to_internal_value(data))
        if not tidied and not self.allow_blank:
            self.fail("blank")
        return tidied


class TagsField(serializers.ListField):
    child = serializers.CharField(allow_blank=True, max_length=limits.MAX_TAG)

    def to_internal_value(self, data: Any) -> list[str]:
        items = [data] if isinstance(data, str) else data
        if isinstance(items, list) and all(isinstance(item, str) for item in items):
            items = [text.tag(tag) for tag in ",".join(items).split(",")]
        return list(dict.fromkeys(filter(None, super().to_internal_value(items))))


class PatternFieldsSerializer(serializers.Serializer[Any]):
    name = TextField(
        limits.MAX_NAME, help_text="By default from the file's name line, or else what the file is called."
    )
    description = TextField(limits.MAX_DESCRIPTION, multiline=True)
    discoverer = TextField(limits.MAX_NAME)
    tags = TagsField(required=False, max_length=limits.MAX_TAGS, help_text="A list, or one text with commas.")
    visibility = serializers.ChoiceField(
        Visibility.choices, required=False, help_text="Unlisted at first. Public needs an account."
    )


class NewFieldsSerializer(PatternFieldsSerializer):
    parent = serializers.SlugField(  # type: ignore[assignment]
        required=False, allow_blank=True, allow_null=True, help_text="The pattern that this is a later version of."
    )


class UploadFieldsSerializer(StatesSerializer, NewFieldsSerializer):
    pass


class NewPatternSerializer(TextFileSerializer, NewFieldsSerializer):
    pass


class PatternUploadSerializer(UploadedFileSerializer, NewFieldsSerializer):
    pass


class ReportSerializer(serializers.Serializer[Any]):
    reason = TextField(limits.MAX_REASON, multiline=True)


class LikesSerializer(serializers.Serializer[Any]):
    liked = serializers.BooleanField()
    likes = serializers.IntegerField()


class CensusEntrySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    apgcode = serializers.CharField(allow_null=True)
    count = serializers.IntegerField()


class RecurrenceSerializer(serializers.Serializer[Any]):
    generation = serializers.IntegerField(help_text="The first that comes back.")
    period = serializers.IntegerField()
    population = serializers.IntegerField(help_text="At that generation.")


class IdentitySerializer(serializers.Serializer[Any]):
    """What a pattern does on the infinite plane. Fields that do not apply are null."""

    kind = serializers.ChoiceField(Kind.choices)
    summary = serializers.CharField()
    name = serializers.CharField(allow_null=True, help_text="Of a well-known object.")
    period = serializers.IntegerField(allow_null=True)
    dx = serializers.IntegerField(allow_null=True, help_text="The move in one period, with dx >= dy >= 0.")
    dy = serializers.IntegerField(allow_null=True)
    speed = serializers.CharField(allow_null=True)
    apgcode = serializers.CharField(allow_null=True)
    generation = serializers.IntegerField(allow_null=True, help_text="At which it dies out or settles.")
    population = serializers.IntegerField(allow_null=True, help_text="At that generation.")
    census = CensusEntrySerializer(many=True, allow_null=True)
    final_period = serializers.IntegerField(allow_null=True, help_text="Of what it settles into, if no ships leave it.")
    output = CensusEntrySerializer(many=True, allow_null=True, help_text="What a gun or a puffer makes in one period.")
    stream_period = serializers.IntegerField(allow_null=True, help_text="Of the ships from a gun or a rake.")
    variety = serializers.ChoiceField(get_args(Variety), allow_null=True)
    growth = serializers.ChoiceField(get_args(Growth), allow_null=True)
    heat = serializers.FloatField(allow_null=True, help_text="An oscillator's changing cells a generation, on average.")
    volatility = serializers.FloatField(allow_null=True, help_text="rotor / (rotor + stator).")
    rotor = serializers.IntegerField(allow_null=True, help_text="The cells of an oscillator that ever change.")
    stator = serializers.IntegerField(allow_null=True, help_text="Those that are always alive.")
    fingerprint = serializers.CharField(allow_null=True, help_text="Ignores position, orientation and phase.")
    on_grid = RecurrenceSerializer(
        required=False, allow_null=True, help_text="On the grid that the file names; null if nothing came back in time."
    )


class GridSerializer(serializers.Serializer[Any]):
    topology = serializers.CharField(help_text="torus, bounded, Klein bottle, cross-surface or sphere.")
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    x = serializers.IntegerField(help_text="Where the RLE's corner lies on the grid.")
    y = serializers.IntegerField()


class PatternSpaceSerializer(serializers.Serializer[Any]):
    """The grid, or the infinite plane, with all that is needed to run it, as in a room's key frame."""

    topology = serializers.CharField(help_text="torus, bounded, klein, cross-surface, sphere or infinite.")
    width = serializers.IntegerField(allow_null=True, help_text="0 if that side has no end.")
    height = serializers.IntegerField(allow_null=True)
    twists = serializers.ListField(child=serializers.BooleanField())
    shifts = serializers.ListField(child=serializers.IntegerField())
    suffix = serializers.CharField(help_text="As Golly writes it after a rule.")


class RuleDefinitionSerializer(serializers.Serializer[Any]):
    """A rule as data, as in a room's key frame. A kernel may add fields of its own."""

    kernel = serializers.CharField(help_text="How it steps, such as table or generations.")
    states = serializers.IntegerField()
    range = serializers.IntegerField(help_text="How many cells away a change is felt in one generation.")
    neighbourhood = serializers.CharField()
    names = serializers.ListField(child=serializers.CharField(), help_text="One for each state.")
    colours = serializers.ListField(
        child=serializers.CharField(allow_null=True), help_text="#rrggbb for each state, or null for the theme's own."
    )
    table = serializers.CharField(required=False, help_text="For table and generations: 512 bytes in base64.")


class PatternOwnerSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    username = serializers.CharField(allow_null=True, help_text="Null for a guest.")


class ParentSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(allow_null=True, help_text="Null if that would publish an unlisted link.")
    name = serializers.CharField()
    owner = PatternOwnerSerializer(allow_null=True)


def owner_of(owned: Any) -> dict[str, Any] | None:
    owner = owned.owner
    return {"name": str(owner), "username": None if owner.is_guest else owner.username} if owner else None


def credit_of(pattern: SavedPattern, viewer: Viewer) -> dict[str, Any] | None:
    if not (parent := pattern.credited_parent(viewer)):
        return None
    slug = parent.slug if pattern.linked_parent(viewer) else None
    return {"slug": slug, "name": parent.name, "owner": owner_of(parent)}


def context_for(request: Request, patterns: Sequence[SavedPattern]) -> dict[str, Any]:
    """What PatternSerializer needs, to show these."""
    person = request.user.pk
    likes = Like.objects.filter(person=person, pattern__in=patterns).values_list("pattern", flat=True) if person else ()
    return {"viewer": request.user, "origin": request.build_absolute_uri("/")[:-1], "liked": set(likes)}


AS_STORED = (
    *("name", "description", "discoverer", "tags", "visibility", "hidden", "awaits_approval", "created"),
    *("rule", "rule_key", "width", "height", "population", "period"),
)
NULL_IF_BLANK = ("kind", "speed", "apgcode", "summary", "category")


@extend_schema_serializer(examples=[examples.PATTERN])
class PatternSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    url = serializers.URLField()
    name = serializers.CharField()
    description = serializers.CharField()
    discoverer = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField())
    visibility = serializers.ChoiceField(Visibility.choices)
    owner = PatternOwnerSerializer(allow_null=True)
    preset = serializers.BooleanField()
    category = serializers.ChoiceField(Category.choices, allow_null=True)
    rule = serializers.CharField()
    rule_key = serializers.CharField(help_text="Tells apart two tables of one name. The filter `rule` takes it.")
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    population = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.choices, allow_null=True, help_text="Null until it has been analysed.")
    period = serializers.IntegerField(allow_null=True)
    speed = serializers.CharField(allow_null=True)
    apgcode = serializers.CharField(allow_null=True)
    summary = serializers.CharField(allow_null=True)
    likes = serializers.IntegerField()
    liked = serializers.BooleanField()
    mine = serializers.BooleanField()
    hidden = serializers.BooleanField(help_text="By staff, from all but its owner.")
    awaits_approval = serializers.BooleanField(help_text="It is public, but not listed until staff approve it.")
    thumbnail = serializers.URLField()
    animation = serializers.URLField()
    created = serializers.DateTimeField()

    def to_representation(self, pattern: SavedPattern) -> dict[str, Any]:
        """By hand, since going through the fields would take a third of a page's time."""
        context, origin = self.context, self.context["origin"]
        return {
            "slug": pattern.slug,
            "url": origin + pattern.get_absolute_url(),
            **{name: getattr(pattern, name) for name in AS_STORED},
            **{name: getattr(pattern, name) or None for name in NULL_IF_BLANK},
            "owner": owner_of(pattern),
            "preset": pattern.is_preset,
            "likes": pattern.like_count,
            "liked": pattern.pk in context["liked"],
            "mine": pattern.is_owned_by(context["viewer"]),
            "thumbnail": origin + pattern.thumbnail_url,
            "animation": origin + pattern.animation_url,
        }


@extend_schema_serializer(examples=[examples.DETAILS])
class PatternDetailSerializer(PatternSerializer):
    parent = ParentSerializer(allow_null=True, help_text="What it was forked or changed from.")
    grid = GridSerializer(allow_null=True, help_text="The finite grid that its file names.")
    identity = IdentitySerializer(allow_null=True, help_text="The whole analysis, once there is one.")
    rle = serializers.CharField(allow_null=True, help_text="Null for a large pattern: download /p/{slug}.rle.")
    table = serializers.CharField(help_text="The rule as 512 bytes in base64, as in a room's key frame.")
    definition = RuleDefinitionSerializer()
    space = PatternSpaceSerializer()

    def to_representation(self, pattern: SavedPattern) -> dict[str, Any]:
        return {
            **super().to_representation(pattern),
            "parent": credit_of(pattern, self.context["viewer"]),
            "grid": pattern.grid,
            "identity": IdentitySerializer(pattern.identity).data if pattern.identity else None,
            **downloads.playable(pattern, self.context["asker"]),
        }


class VersionsSerializer(serializers.Serializer[Any]):
    earlier = PatternSerializer(many=True, help_text="Its parent, that one's parent and so on, oldest first.")
    later = PatternSerializer(many=True, help_text="What was made from it, and from those, oldest first.")


class SearchQuerySerializer(StatesSerializer):
    part = serializers.BooleanField(default=False, help_text="List the patterns that contain it as a separate object.")


class PlaceSerializer(serializers.Serializer[Any]):
    x = serializers.IntegerField()
    y = serializers.IntegerField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()


class FoundSerializer(PatternSerializer):
    matches = PlaceSerializer(
        many=True, required=False, help_text=f"With `part`: the first {limits.MAX_MATCHES:,}, from its corner."
    )
    match_count = serializers.IntegerField(required=False, help_text="With `part`.")


class SavedSerializer(PatternDetailSerializer):
    duplicates = PatternSerializer(many=True, help_text="The same object in any phase or orientation, oldest first.")
    notices = serializers.ListField(child=serializers.CharField(), help_text="What the reader dropped or assumed.")
