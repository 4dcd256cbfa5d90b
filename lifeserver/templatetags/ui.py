"""Template tags that every page may use."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from engine.formats import FORMATS

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    """One of the icons listed in scripts/icons.txt."""
    sprite = static("vendor/lucide-static/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag
def file_formats() -> dict[str, dict[str, str | bool]]:
    """The formats of pattern files, by extension, for a page or its script."""
    return {name: {"label": format.label, "holds_states": format.holds_states} for name, format in FORMATS.items()}
