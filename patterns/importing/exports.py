"""Putting back what `patterns.exporting` wrote, in this release or an earlier one."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from rest_framework import serializers

from engine import LifeError
from engine.rule import LIFE
from patterns import services
from patterns.api.serializers import PatternFieldsSerializer
from patterns.collections.limits import MAX_PATTERNS
from patterns.collections.models import Collection
from patterns.collections.serializers import CollectionFieldsSerializer, NoteSerializer
from patterns.collections.services import create_collection
from patterns.computing import work
from patterns.exporting import FOLDER, INDEX, VERSION
from patterns.importing.entries import Entry
from patterns.importing.files import Choices, import_file, tags_from
from patterns.models import SavedPattern
from patterns.presets import load_presets
from patterns.sharing import SLUG_ALPHABET, Shareable, Visibility

MAX_INDEX_BYTES = 256 * 2**20

_SLUG = f"[{SLUG_ALPHABET}]{{12}}"
_FILE = re.compile(rf"({_SLUG})-.*\.life")  # zipping it again may garble the rest of the name

Step = tuple[str, Callable[[], tuple[Shareable, bool]]]
"""What to call something if it is refused, and what loads it and says whether it was new."""


class Record(serializers.Serializer[Any]):
    slug = serializers.RegexField(f"^{_SLUG}$")
    visibility = serializers.ChoiceField(Visibility.choices)
    created = serializers.DateTimeField()
    hidden = serializers.BooleanField(default=False)
    awaits_approval = serializers.BooleanField(default=False)


class PatternRecord(Record, PatternFieldsSerializer):
    rule = serializers.CharField()
    parent = serializers.SlugField(default=None, allow_null=True)  # type: ignore[assignment]


class EntryRecord(NoteSerializer):
    slug = serializers.SlugField(allow_null=True)


class CollectionRecord(Record, CollectionFieldsSerializer):
    patterns = serializers.ListField(child=EntryRecord(), max_length=MAX_PATTERNS)


def exports_among(entries: Sequence[Entry], choices: Choices) -> list["Export"]:
    return [Export(entry, entries, choices) for entry in entries if entry.path.name == INDEX]


def import_stray(entry: Entry, tables: Sequence[Entry], choices: Choices) -> tuple[SavedPattern, bool]:
    """Any file that no export's list names. One that is called as an export's are may have been private."""
    if _FILE.fullmatch(entry.path.name) and not choices.visibility:
        raise LifeError(f"This seems to be from an export. Import it with its {INDEX}, or give --visibility.")
    return import_file(entry, tables, choices)


class Export:
    """Its files are never loaded without their records, since that would publish what was private."""

    def __init__(self, index: Entry, entries: Sequence[Entry], choices: Choices) -> None:
        self.index, self.choices = index, choices
        beside = (entry for entry in entries if entry.path.parent == index.path.parent / FOLDER)
        self.files = {entry: match[1] for entry in beside if (match := _FILE.fullmatch(entry.path.name))}
        self.patterns: dict[str, SavedPattern] = {}  # by the slugs that they had

    def steps(self) -> Iterator[Step]:
        """The patterns in their order, so that each finds its parent, and then the collections."""
        patterns, collections = self.read()
        if not self.choices.owner and (collections or any(map(self.needs_owner, patterns))):
            raise LifeError("Nobody could find its collections, or its patterns that are not public. Give --owner.")
        if patterns and not self.files:
            raise LifeError(f"Its folder {FOLDER} is missing. Import the zip or the folder that holds both.")
        load_presets()  # which may be parents or entries, on a server that has yet to start
        files = {slug: entry for entry, slug in self.files.items()}
        for record in patterns:
            entry = files.pop(str(record.get("slug")), None)
            path = entry.path if entry else self.index.path.parent / PurePath(str(record.get("file")))
            yield str(path), partial(self.load_pattern, record, entry)
        for entry in files.values():
            yield str(entry.path), partial(refuse, f"{INDEX} says nothing of it.")
        for record in collections:
            yield f"the collection {record.get('name')}", partial(self.load_collection, record)

    def needs_owner(self, record: dict[str, Any]) -> bool:
        return (self.choices.visibility or record.get("visibility")) != Visibility.PUBLIC

    def read(self) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        try:
            index = json.loads(self.index.read(MAX_INDEX_BYTES))
            if index["version"] <= VERSION:
                return [*map(dict, index["patterns"])], [*map(dict, index.get("collections", []))]
        except json.JSONDecodeError as error:
            raise LifeError(f"This is not valid JSON: {error}.") from None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise LifeError("This is not the list of an account's export.") from None
        raise LifeError("A later Lifeserver wrote this export. Upgrade, and import it again.")

    def load_pattern(self, record: dict[str, Any], entry: Entry | None) -> tuple[SavedPattern, bool]:
        """Its date tells it from a fork, which has the same bytes."""
        fields, owner = _checked(PatternRecord, record), self.choices.owner
        if not entry:
            raise LifeError("This file is missing from the export.")
        source, slug, rule, parent = entry.read(), fields["slug"], fields.pop("rule"), fields.pop("parent")
        same = SavedPattern.objects.filter(owner=owner, digest=services.digest_of(source), created=fields["created"])
        if is_new := not (pattern := same.first()):
            fields["tags"] = tags_from(*fields.get("tags", ()), *self.choices.tags)
            fields["parent"] = parent and self.pattern_called(parent)
            facts = work.describe(source, all_states=rule != str(LIFE))  # LifeHistory may have been saved as Life
            fields = self.placed(SavedPattern, fields)
            pattern = services.save_pattern(source, owner=owner, facts=facts, in_bulk=True, **fields)
        assert pattern
        self.patterns[slug] = pattern
        return pattern, is_new

    @transaction.atomic
    def load_collection(self, record: dict[str, Any]) -> tuple[Collection, bool]:
        """An entry whose pattern this server lacks keeps its note, as one does whose pattern is deleted."""
        fields, owner = _checked(CollectionRecord, record), self.choices.owner
        if same := Collection.objects.filter(owner=owner, created=fields["created"]).first():
            return same, False
        items, fields = fields.pop("patterns", []), self.placed(Collection, fields)
        collection = create_collection(owner, **fields)
        Collection.objects.filter(pk=collection.pk).update(submitted=fields["submitted"])
        for position, item in enumerate(items):
            pattern = self.pattern_called(item["slug"])
            if not (pattern and collection.entries.filter(pattern=pattern).exists()):
                collection.entries.create(pattern=pattern, position=position, note=item.get("note", ""))
        return collection, True

    def placed(self, model: type[SavedPattern | Collection], fields: dict[str, Any]) -> dict[str, Any]:
        """It keeps its link unless that is taken, and waits for approval only if it did."""
        visibility, waits = self.choices.visibility or fields["visibility"], fields.pop("awaits_approval")
        if model.objects.filter(slug=fields["slug"]).exists():
            del fields["slug"]
        submitted = services.submission_time(self.choices.owner, visibility) if waits else None
        return {**fields, "visibility": visibility, "submitted": submitted}

    def pattern_called(self, slug: str | None) -> SavedPattern | None:
        """One of the export's own, or else one that this server has, such as a classic."""
        visible = SavedPattern.objects.visible_to(self.choices.owner or AnonymousUser())
        return self.patterns.get(slug or "") or visible.filter(slug=slug).first()


def _checked(kind: type[Record], record: dict[str, Any]) -> dict[str, Any]:
    form = kind(data=record)
    if not form.is_valid():
        raise LifeError(f"{INDEX} has no proper {' or '.join(form.errors)} for it.")
    return dict(form.validated_data)


def refuse(detail: str) -> Any:
    raise LifeError(detail)
