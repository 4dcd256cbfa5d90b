"""The classics that every library starts with.

Each category is a TOML file. What the engine finds of each pattern stands in facts.json, so that a first start
analyses nothing. `lifeserver shell -c "from patterns import presets; presets.write_facts()"` writes that file and
objects.json, from which analysis knows the classics inside other patterns. Tests hold both to the engine, and the
first to each preset's `claims`.

Discoverers and years are those of Stephen Silver's Life Lexicon, release 29, and for the R-pentomino those of LifeWiki.
Give none that a source does not confirm. A preset's file is read as an upload without `states=all` is, so one that has
marks spells its rule B3/S23History.
"""

import json
import tomllib
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Min

from jobs.work import unwatched
from patterns.computing import parts, work
from patterns.models import CLASSICS, Category, Kind, PatternFile, Phase, Piece, SavedPattern, Term
from patterns.parts import made_of_files, piece_rows
from patterns.processing import classify, update_study
from patterns.services import unsaved_pattern
from patterns.sharing import Visibility

FOLDER = Path(__file__).parent
FACTS = FOLDER / "facts.json"
SURVEY_SECONDS, GLANCE_SECONDS = 60, 0.5
LONGEST_PERIOD_OF_OBJECT = 300  # each phase is looked for


@dataclass(frozen=True)
class Preset:
    slug: str
    category: Category
    name: str
    description: str
    rle: str
    discoverer: str = ""
    tags: list[str] = field(default_factory=lambda: ["classic"])
    claims: dict[str, Any] = field(default_factory=dict)
    populations: dict[str, int] = field(default_factory=dict)  # that it claims to have, by generation

    @property
    def source(self) -> bytes:
        return self.rle.encode()

    def survey(self) -> dict[str, Any]:
        facts = work.describe(self.source)
        is_endless = self.claims.get("kind") == Kind.UNDETERMINED
        study = work.study(self.source, unwatched, GLANCE_SECONDS if is_endless else SURVEY_SECONDS)
        if study["identity"]["kind"] == Kind.UNDETERMINED:
            study["identity"]["summary"] = "undetermined"  # how far it got depends on the machine
        return {
            "file": {key: facts[key] for key in ("rule", "rule_key", "width", "height", "population", "grid", "shape")},
            **study,
        }

    def as_pattern(self, facts: dict[str, Any]) -> SavedPattern:
        said = {key: getattr(self, key) for key in ("slug", "category", "name", "description", "discoverer")}
        pattern = unsaved_pattern(self.source, facts["file"], **said, is_preset=True, visibility=Visibility.PUBLIC)
        pattern.tags = [*self.tags, *(["methuselah"] if self.category == Category.METHUSELAHS else [])]
        classify(pattern, facts)
        return pattern


def shelf(category: Category) -> list[Preset]:
    entries = tomllib.loads((FOLDER / f"{category.lower().replace(' ', '-')}.toml").read_text("utf-8"))
    return [Preset(slug, category, **entry) for slug, entry in entries.items()]


def all_presets() -> list[Preset]:
    """A classic of each category in turn, the best known first, so that any page is varied. Other rules come last."""
    classics = [preset for row in zip_longest(*map(shelf, CLASSICS)) for preset in row if preset]
    return classics + shelf(Category.OTHER_RULES)


def classic_objects() -> dict[str, Any]:
    repeating = (preset for category in CLASSICS if category != Category.METHUSELAHS for preset in shelf(category))
    quick = (preset for preset in repeating if preset.claims.get("period", 1) <= LONGEST_PERIOD_OF_OBJECT)
    return {preset.slug: parts.classic_object(preset.source) for preset in quick}


def write_facts() -> None:
    write_lines(parts.CLASSICS, classic_objects())
    write_lines(FACTS, {preset.slug: preset.survey() for preset in all_presets()})


def write_lines(path: Path, entries: dict[str, Any]) -> None:
    lines = [f"{json.dumps(slug)}: {json.dumps(entry)}" for slug, entry in entries.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def put_last(patterns: list[SavedPattern]) -> None:
    """Lists go down by id, so ids below 0 keep these behind all else, also on a server that has been upgraded."""
    lowest = min(SavedPattern.objects.aggregate(id=Min("id", default=0))["id"], 0)
    for place, pattern in enumerate(patterns, lowest - len(patterns)):
        pattern.pk = place


def load_presets() -> None:
    """Add those that are missing, and update outdated analyses. What staff have changed or hidden stays so."""
    present = set(SavedPattern.objects.filter(is_preset=True).values_list("slug", flat=True))
    # In reverse, since lists show the newest first.
    missing = [preset for preset in reversed(all_presets()) if preset.slug not in present]
    facts = json.loads(FACTS.read_bytes())
    with transaction.atomic():
        for pattern in SavedPattern.objects.filter(is_preset=True, is_outdated=True, slug__in=facts):
            update_study(pattern, facts[pattern.slug])
        patterns = [preset.as_pattern(facts[preset.slug]) for preset in missing]
        put_last([pattern for pattern in patterns if pattern.category == Category.OTHER_RULES])
        SavedPattern.objects.bulk_create(patterns)
        Term.objects.bulk_create(
            Term(pattern=pattern, text=term) for pattern in patterns for term in pattern.term_texts()
        )
        Phase.objects.bulk_create(
            Phase(pattern=pattern, shape=shape) for pattern in patterns for shape in facts[pattern.slug]["phases"]
        )
        Piece.objects.bulk_create(row for pattern in patterns for row in piece_rows(pattern, facts[pattern.slug]))
        PatternFile.objects.bulk_create(file for each in patterns for file in made_of_files(each, facts[each.slug]))
        PatternFile.objects.bulk_create(
            PatternFile(pattern=pattern, role=PatternFile.SOURCE, data=preset.source)
            for preset, pattern in zip(missing, patterns, strict=True)
        )
