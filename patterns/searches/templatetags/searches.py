from django import template

from engine import LifeError
from engine.soups import Soups
from patterns.searches import limits

register = template.Library()


@register.filter
def is_searchable(rule: str | None) -> bool:
    try:
        return bool(rule and len(rule) <= limits.MAX_RULE and Soups.parse(rule))
    except LifeError:
        return False
