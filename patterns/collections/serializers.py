"""Collections, in and out."""

from typing import Any

from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from patterns.api.serializers import PatternOwnerSerializer, PatternSerializer, TextField, context_for, owner_of
from patterns.collections import limits
from patterns.collections.models import Collection
from patterns.limits import MAX_DESCRIPTION, MAX_NAME
from patterns.sharing import Visibility


class NoteSerializer(serializers.Serializer[Any]):
    note = TextField(limits.MAX_NOTE, multiline=True, help_text="Left out, it stays as it is.")


class PlacementSerializer(NoteSerializer):
    position = serializers.IntegerField(
        required=False, min_value=0, max_value=limits.MAX_PATTERNS, help_text="Among `patterns`, from 0."
    )


class EntrySerializer(PatternSerializer):
    note = serializers.CharField()
    shared = serializers.BooleanField(help_text="Whether everyone who can open the collection sees this pattern.")


class ItemSerializer(NoteSerializer):
    slug = serializers.SlugField(max_length=128)

    def to_internal_value(self, data: Any) -> Any:
        """A misspelt field is refused here too, while an entry may come back as a GET gave it."""
        known = {*self.fields, *EntrySerializer._declared_fields}
        if isinstance(data, dict) and (unknown := sorted(data.keys() - known)):
            raise serializers.ValidationError(
                {unknown[0][:80]: ["There is no such field here. There are: slug, note."]}
            )
        return super().to_internal_value(data)


class UnavailableSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    note = serializers.CharField(read_only=True)


@extend_schema_serializer(component_name="NewCollection")
class CollectionFieldsSerializer(serializers.Serializer[Any]):
    name = TextField(MAX_NAME, required=True, allow_blank=False)
    description = TextField(MAX_DESCRIPTION, multiline=True)
    visibility = serializers.ChoiceField(
        Visibility.choices, required=False, help_text="Unlisted at first. Public needs an account."
    )
    patterns = serializers.ListField(child=ItemSerializer(), required=False, max_length=limits.MAX_PATTERNS)


class CollectionChangesSerializer(CollectionFieldsSerializer):
    unavailable = serializers.ListField(
        child=UnavailableSerializer(),
        required=False,
        max_length=limits.MAX_PATTERNS,
        help_text="Those of the unavailable entries that stay. Left out, all do.",
    )

    def get_fields(self) -> dict[str, Any]:
        """Not `partial`, which would let an entry leave out its slug."""
        fields = super().get_fields()
        fields["name"].required = False
        return fields

    def validate_unavailable(self, entries: list[dict[str, int]]) -> list[int]:
        return [entry["id"] for entry in entries]


class CollectionQuerySerializer(serializers.Serializer[Any]):
    mine = serializers.BooleanField(default=False, help_text="Only your own.")


class ListedCollectionSerializer(serializers.Serializer[Any]):
    """Needs the request in its context, and collections that are `summarised_for` its person."""

    slug = serializers.CharField()
    url = serializers.SerializerMethodField()
    zip = serializers.SerializerMethodField(help_text="The address of its download.")
    name = serializers.CharField()
    description = serializers.CharField()
    visibility = serializers.ChoiceField(Visibility.choices)
    hidden = serializers.BooleanField(help_text="By staff, from all but its owner.")
    awaits_approval = serializers.BooleanField(help_text="It is public, and staff have yet to list it.")
    owner = serializers.SerializerMethodField()
    mine = serializers.SerializerMethodField()
    count = serializers.IntegerField(help_text="Of the patterns that you can see in it.")
    created = serializers.DateTimeField()

    def get_url(self, collection: Collection) -> str:
        return str(self.context["request"].build_absolute_uri(collection.get_absolute_url()))

    def get_zip(self, collection: Collection) -> str:
        return str(self.context["request"].build_absolute_uri(collection.zip_url))

    @extend_schema_field(PatternOwnerSerializer)
    def get_owner(self, collection: Collection) -> dict[str, Any] | None:
        return owner_of(collection)

    def get_mine(self, collection: Collection) -> bool:
        return collection.is_owned_by(self.context["request"].user)


class CollectionSerializer(ListedCollectionSerializer):
    patterns = serializers.SerializerMethodField(help_text="Those that you can see, in order.")
    unavailable = serializers.SerializerMethodField(
        help_text="For its owner, the entries whose patterns have been deleted or closed."
    )

    @extend_schema_field(EntrySerializer(many=True))
    def get_patterns(self, collection: Collection) -> list[dict[str, Any]]:
        request = self.context["request"]
        entries = collection.entries_for(request.user)
        listed = PatternSerializer(context=context_for(request, [entry.pattern for entry in entries]))
        return [listed.to_representation(e.pattern) | {"note": e.note, "shared": e.is_shared} for e in entries]

    @extend_schema_field(UnavailableSerializer(many=True))
    def get_unavailable(self, collection: Collection) -> list[Any]:
        return list(collection.unavailable_entries().values("id", "note")) if self.get_mine(collection) else []
