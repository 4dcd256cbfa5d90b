import pickle

import pytest

from common.errors import Refusal, body_of
from engine.errors import DoesNotFit, UnreadablePattern


@pytest.mark.parametrize(
    ("error", "facts"),
    [
        (Refusal("busy", "Later.", retry_after=5), {"retry_after": 5}),
        (DoesNotFit("Too wide.", width=9, height=2), {"width": 9, "height": 2}),
        (UnreadablePattern("What is this?", line=3, column=7), {"line": 3, "column": 7}),
    ],
)
def test_an_error_keeps_its_facts_between_processes_and_in_json(error, facts):
    for copy in (pickle.loads(pickle.dumps(error)), Refusal(**body_of(error))):
        assert body_of(copy) == {"code": error.code, "detail": error.detail, **facts}
        assert str(copy) == str(error)
