import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patterns.templatetags.links import with_links

LINK = re.compile(r'<a href="(https?://[^"<>]*)" rel="nofollow ugc noreferrer">([^"<>]*)</a>', re.IGNORECASE)


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("See https://conwaylife.com/wiki/Kok's_galaxy.", ["https://conwaylife.com/wiki/Kok's_galaxy"]),
        ("www.conwaylife.com/wiki/index.php?title=A&b=c", ["https://www.conwaylife.com/wiki/index.php?title=A&b=c"]),
        ("At conwaylife.com/forums, and\nHTTP://a.b/c!", ["https://conwaylife.com/forums", "HTTP://a.b/c"]),
        ("(https://a.org/Gun_(Life)), [http://b.org].", ["https://a.org/Gun_(Life)", "http://b.org"]),
        ("<http://a.org/x> 'http://b.org' \"http://c.org\"", ["http://a.org/x", "http://b.org", "http://c.org"]),
        ("javascript:alert(1) data:text/html,x ada@example.com/x gun.rle B3/S23 2c/5 http:// www. e.g./", []),
    ],
)
def test_an_address_ends_where_the_sentence_goes_on(text, addresses):
    assert [unescape(target) for target, _ in LINK.findall(with_links(text))] == addresses


@given(st.lists(st.sampled_from(["http://", "www.", "a.com/", "&amp;", *"a<>\"'&()[]. \n=/"])).map("".join))
def test_all_else_stays_the_text_that_it_was(text):
    without_links = LINK.sub(r"\2", with_links(text))
    assert (unescape(without_links), set(without_links) & set("<>\"'")) == (text, set())
