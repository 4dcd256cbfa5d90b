"""From what a teacher sends, or the course's file holds, to a stored challenge."""

import tomllib
from importlib.resources import files
from typing import Any

import msgspec
from django.db import transaction

from common.errors import Refusal
from engine import Pattern, Rule
from engine.errors import PatternTooLarge
from engine.formats import LIGHT_BYTES, LIGHT_CELLS, read_if_light
from engine.geometry import as_cells
from engine.space import rule_and_space
from engine.storage import pack_pattern
from jobs import queue
from jobs.work import unwatched
from play.challenges import limits, work
from play.challenges.attempts import announce_to_all
from play.challenges.goals import Goal, Region
from play.challenges.models import Challenge
from play.challenges.pictures import picture_of_start
from play.challenges.terms import FIELD, Terms
from rooms.access import Person
from rooms.models import Room
from rooms.services import change_room


def create_challenge(author: Person, *, asker: str, **fields: Any) -> Challenge:
    if Challenge.objects.filter(author=author.pk).count() >= (most := limits.MAX_CHALLENGES_PER_PERSON):
        raise Refusal("too_many_challenges", f"You have {most} challenges already. Delete one first.")
    return Challenge.objects.create(author_id=author.pk, **_row(asker=asker, **fields))


@transaction.atomic
def reword(challenge: Challenge, **words: str) -> None:
    for field, value in words.items():
        setattr(challenge, field, value)
    challenge.save(update_fields=list(words))
    for room in Room.objects.filter(attempt__challenge=challenge).exclude(name=challenge.name):
        change_room(room, name=challenge.name)
    announce_to_all(challenge)


def load_course() -> None:
    """Bring the rows into line with course.toml. Those that are so already are not written."""
    course = tomllib.loads((files(__package__) / "course.toml").read_text(encoding="utf-8"))
    stored = {row["slug"]: row for row in Challenge.objects.filter(slug__in=course).values()}
    for position, (slug, fields) in enumerate(course.items(), start=1):
        typed = {"goal": msgspec.convert(fields["goal"], Goal), "area": msgspec.convert(fields["area"], Region)}
        row = {"position": position, **_row(**fields | typed)}
        if not row.items() <= stored.get(slug, {}).items():
            Challenge.objects.update_or_create(slug=slug, defaults=row)


def _row(
    *,
    goal: Goal,
    start: str = "",
    rule: str = "",
    area: Region | None = None,
    max_cells: int | None = None,
    asker: str = "",
    **words: str,
) -> dict[str, Any]:
    pattern = _read_start(start, rule_and_space(rule)[0] if rule else None)
    if pattern.rule.needs_compiling:
        queue.run(work.vet_rule, pattern.rule.text.encode(), asker=asker)
    else:
        work.vet_rule(pattern.rule.text.encode(), unwatched)
    if goal.target and goal.target.contains(pattern.cells() + as_cells((pattern.x, pattern.y))).any():
        raise Refusal("invalid", "The target has a live cell in it from the start, so there is nothing to do.")
    if goal.target and area and goal.target.intersection(area.box) == area.box:
        raise Refusal("invalid", "The area lies within the target, where nobody may draw. Move one of them.")
    terms = Terms(pack_pattern(pattern), goal, area, max_cells)
    return {
        **words,
        "rule": str(pattern.rule),
        "start": start,
        "stored_terms": msgspec.to_builtins(terms),
        "picture": picture_of_start(terms),
    }


def _read_start(text: str, rule: Rule | None) -> Pattern:
    """Its own corner is at 0,0, wherever the program that saved it had it."""
    keeps_marks = rule is None or rule.states > 2
    pattern = (
        read_if_light(text, board_rule=rule, all_states=keeps_marks, is_placed=False)
        if text
        else Pattern.from_cells([])
    )
    if pattern is None:
        raise PatternTooLarge(
            f"A challenge may start with up to {LIGHT_CELLS:,} cells, in {LIGHT_BYTES >> 10} KiB of RLE."
        )
    rule = rule or pattern.rule
    rule.check_state(pattern.body.top_state)
    pattern = Pattern(pattern.body, rule, max(pattern.x, 0), max(pattern.y, 0))
    if pattern.population and FIELD.intersection(pattern.box) != pattern.box:
        raise PatternTooLarge(f"A challenge's start may be up to {limits.MAX_COORDINATE:,} cells on a side.")
    return pattern
