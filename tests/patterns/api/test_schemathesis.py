"""Generated requests, valid and not, at every route of the schema, over PostgreSQL, which is the stricter database."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.library import guest_client
from tests.support.samples import GLIDER

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = 8  # for each operation, valid and not


def real_keys(api, path):
    """Things that exist, since generated slugs would get no further than 404."""
    if "/collections/{" in path:
        collection = {
            "slug": api.post("collections/", json={"name": "A", "patterns": [{"slug": "toad"}]}).json()["slug"]
        }
        return {**collection, "pattern": "glider"} if "{pattern}" in path else collection
    if "/patterns/{" in path:
        return {"slug": api.post("patterns/glider/fork/").json()["slug"]}
    if "/challenges/{" in path:
        return {
            "slug": api.post("challenges/", json={"name": "A", "goal": {"type": "dies", "within": 1}}).json()["slug"]
        }
    if "/challenge/" in path:
        return {"slug": api.post("challenges/birth/attempts/").json()["slug"]}
    if "/rooms/{" in path:
        return {"slug": api.post("rooms/", json={"width": 32, "height": 32}).json()["slug"]}
    if "/searches/{" in path:
        search = {"id": api.post("searches/", json={"soups": 1}).json()["id"]}
        return {**search, "number": 0} if "{number}" in path else search
    if "/jobs/{" in path:
        return {"id": api.post("render/?wait=false&width=64", content=GLIDER).json()["id"]}
    return {}


def try_operation(operation, api, mode):
    keys = real_keys(api, operation.path)

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck), database=None)
    @given(operation.as_strategy(generation_mode=mode, path_parameters=keys), st.booleans())
    def check(case, keep_the_body):
        if "text/plain" in operation.get_request_payload_content_types() and not keep_the_body:
            case.body, case.media_type = GLIDER, "text/plain"
        case.call_and_validate(headers={"Authorization": api.headers["Authorization"]}, checks=CHECKS)

    check()
    if operation.label == "POST /api/v1/searches/":  # or they would keep the worker busy for minutes
        for search in api.get("searches/?mine=true").json()["results"]:
            api.delete(f"searches/{search['id']}/")


@pytest.mark.timeout(600)  # it is the tests of all routes in one
def test_no_request_gets_a_500_or_an_answer_outside_the_schema(cluster, subtests):
    schema = schemathesis.openapi.from_url(f"{cluster.url}/api/v1/schema/")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 30
    for operation in operations:
        takes_input = operation.query or operation.body
        for mode in GenerationMode if takes_input else [GenerationMode.POSITIVE]:
            with subtests.test(f"{operation.label} {mode.value}"), guest_client(cluster) as api:
                try_operation(operation, api, mode)
