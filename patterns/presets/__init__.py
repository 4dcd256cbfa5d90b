"""The classics that every library starts with.

Each category is a TOML file. What the engine finds of each pattern stands in facts.json, so that a first start
analyses nothing. `lifeserver shell -c "from patterns import presets; presets.write_facts()"` writes that file, and a
test holds it to the engine and to each preset's `claims`.

Discoverers and years are those of Stephen Silver's Life Lexicon, release 29, and for the R-pentomino those of LifeWiki.
Give none that a source does not confirm.
"""

import json
import tomllib
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from django.db import transaction

from jobs.work import unwatched
from patterns.computing import work
from patterns.models import Category, PatternFile, Phase, SavedPattern, Term, Visibility
from patterns.processing import classify, update_study
from patterns.services import unsaved_pattern

FOLDER = Path(__file__).parent
FACTS = FOLDER / "facts.json"
SURVEY_SECONDS = 60


@dataclass(frozen=True)
class Preset:
    slug: str
    category: Category
    name: str
    description: str
    rle: str
    discoverer: str = ""
    claims: dict[str, Any] = field(default_factory=dict)

    @property
    def source(self) -> bytes:
        return self.rle.encode()

    def survey(self) -> dict[str, Any]:
        facts = work.describe(self.source)
        return {
            "file": {key: facts[key] for key in ("rule", "rule_key", "width", "height", "population", "grid", "shape")},
            **work.study(self.source, unwatched, SURVEY_SECONDS),
        }

    def as_pattern(self, facts: dict[str, Any]) -> SavedPattern:
        said = {key: getattr(self, key) for key in ("slug", "category", "name", "description", "discoverer")}
        pattern = unsaved_pattern(self.source, facts["file"], **said, is_preset=True, visibility=Visibility.PUBLIC)
        pattern.tags = ["classic", *(["methuselah"] if self.category == Category.METHUSELAHS else [])]
        classify(pattern, facts)
        return pattern


def shelf(category: Category) -> list[Preset]:
    entries = tomllib.loads((FOLDER / f"{category.lower().replace(' ', '-')}.toml").read_text("utf-8"))
    return [Preset(slug, category, **entry) for slug, entry in entries.items()]


def all_presets() -> list[Preset]:
    """One of each category in turn, the best known first, so that any page of them is varied."""
    return [preset for row in zip_longest(*map(shelf, Category)) for preset in row if preset]


def write_facts() -> None:
    lines = [f"{json.dumps(preset.slug)}: {json.dumps(preset.survey())}" for preset in all_presets()]
    FACTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def load_presets() -> None:
    """Add those that are missing, and update outdated analyses. What staff have changed or hidden stays so."""
    present = set(SavedPattern.objects.filter(is_preset=True).values_list("slug", flat=True))
    # In reverse, since lists show the newest first.
    missing = [preset for preset in reversed(all_presets()) if preset.slug not in present]
    facts = json.loads(FACTS.read_bytes())
    with transaction.atomic():
        for pattern in SavedPattern.objects.filter(is_preset=True, is_outdated=True, slug__in=facts):
            update_study(pattern, facts[pattern.slug])
        patterns = SavedPattern.objects.bulk_create(preset.as_pattern(facts[preset.slug]) for preset in missing)
        Term.objects.bulk_create(
            Term(pattern=pattern, text=term) for pattern in patterns for term in pattern.term_texts()
        )
        Phase.objects.bulk_create(
            Phase(pattern=pattern, shape=shape) for pattern in patterns for shape in facts[pattern.slug]["phases"]
        )
        PatternFile.objects.bulk_create(
            PatternFile(pattern=pattern, role=PatternFile.SOURCE, data=preset.source)
            for preset, pattern in zip(missing, patterns, strict=True)
        )
