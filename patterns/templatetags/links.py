"""Web addresses in people's text, as links.

Django's `urlize` ends an address at an apostrophe, as in LifeWiki's Kok's_galaxy, and makes links of mail addresses.
"""

import re

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

ADDRESS = re.compile(
    r"""(?<![\w@./-])
    (?: (?P<scheme>https?://) | www\. | (?=(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|edu)/) )
    [\w\[] [^\s<>"“”]*""",
    re.IGNORECASE | re.VERBOSE,
)
PUNCTUATION = ".,:;!?'*\N{RIGHT SINGLE QUOTATION MARK}"
BRACKETS = {")": "(", "]": "[", "}": "{"}


def trimmed(address: str) -> str:
    """Without what belongs to the sentence around it. A bracket that it opens itself is its own."""
    surplus = {closing: address.count(closing) - address.count(opening) for closing, opening in BRACKETS.items()}
    while (last := (address := address.rstrip(PUNCTUATION))[-1]) in surplus and surplus[last] > 0:
        address, surplus[last] = address[:-1], surplus[last] - 1
    return address


@register.filter
def with_links(text: str) -> SafeString:
    parts, end = list[str](), 0
    for match in ADDRESS.finditer(text):
        address = trimmed(match[0])
        target = address if match["scheme"] else f"https://{address}"
        link = format_html('<a href="{}" rel="nofollow ugc noreferrer">{}</a>', target, address)
        parts += [escape(text[end : match.start()]), link]
        end = match.start() + len(address)
    return mark_safe("".join(parts) + escape(text[end:]))
