"""The API only grows: what a release accepted is still accepted, and what it answered is still answered."""

import copy
import json
import math

import pytest

from tests.releases import RELEASES
from tests.support.probes import fetch

PROSE = ("description", "summary", "title", "example", "examples", "tags")
NAMED_PARTS = ("paths", "properties")  # whose keys are names, even if one is "description"
BOUNDS = {"maximum": 1, "maxLength": 1, "maxItems": 1, "minimum": -1, "minLength": -1, "minItems": -1}


def inlined(value, schema):
    """With references followed, so that a component may be renamed, and parameters keyed by name."""
    if isinstance(value, list):
        return [inlined(inner, schema) for inner in value]
    if not isinstance(value, dict):
        return value
    if "$ref" in value:
        return inlined(schema["components"]["schemas"][value["$ref"].rpartition("/")[2]], schema)
    value = {key: inlined(inner, schema) for key, inner in value.items() if key != "discriminator"}
    if "responses" in value:
        parameters = {f"{each['in']} {each['name']}": each for each in value.get("parameters", [])}
        required = [name for name, each in parameters.items() if each.pop("required", False)]
        value["parameters"] = {"properties": parameters, "required": required}
    return value


def breaks(old, new, place=("paths",)):
    """Where the new part of a schema takes back something of the old."""
    if isinstance(old, list) and isinstance(new, list):
        if any(all(any(breaks(each, other, place)) for other in new) for each in old):
            yield place
    elif not (isinstance(old, dict) and isinstance(new, dict)):
        if old != new:
            yield place
    elif place[-1] in NAMED_PARTS:
        for key in old:
            yield from breaks(old[key], new.get(key), (*place, f"'{key}'"))
    else:
        yield from ((*place, key) for key in sorted({*old, *new}) if is_tightened(key, old, new, "responses" in place))
        for key in old.keys() - {*PROSE, *BOUNDS, "required", "nullable"}:
            yield from breaks(old[key], new.get(key), (*place, key))


def is_tightened(key, old, new, is_answer):
    """A client must be free to send all that it could, and be sure of all that it was."""
    sender, receiver = (new, old) if is_answer else (old, new)
    if key == "required" and isinstance(receiver.get(key), list):
        return not set(receiver[key]) <= set(sender.get(key, []))
    if key == "required":
        return receiver.get(key) and not sender.get(key)
    if key == "nullable":
        return sender.get(key) and not receiver.get(key)
    if key in BOUNDS and not is_answer:
        sign = BOUNDS[key]
        return sign * new.get(key, sign * math.inf) < sign * old.get(key, sign * math.inf)
    return key in ("enum", "pattern") and key not in old and not is_answer


def paths_of(schema):
    return inlined(schema["paths"], schema)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_api_only_adds_to_what_a_release_promised(release, server):
    promised = json.loads((release / "openapi.json").read_bytes())
    today = fetch(f"{server.url}/api/v1/schema/?format=json").json()
    assert list(breaks(paths_of(promised), paths_of(today))) == []


def asked(paths):
    return paths["/api/v1/guests/"]["post"]["requestBody"]["content"]["application/json"]["schema"]


def answered(paths):
    return paths["/api/v1/guests/"]["post"]["responses"]["201"]["content"]["application/json"]["schema"]


def query(paths):
    return paths["/api/v1/render/"]["post"]["parameters"]


@pytest.mark.parametrize(
    ("is_allowed", "change"),
    [
        (True, lambda paths: paths.update({"/api/v1/new/": {}})),
        (True, lambda paths: asked(paths)["properties"].update(colour={"type": "string"})),
        (True, lambda paths: asked(paths)["properties"]["name"].update(maxLength=1000, description="Reworded")),
        (True, lambda paths: answered(paths)["required"].append("id")),
        (True, lambda paths: query(paths)["properties"]["query kind"]["schema"]["enum"].append("svg")),
        (False, lambda paths: paths.pop("/api/v1/guests/")),
        (False, lambda paths: paths["/api/v1/me/"].pop("patch")),
        (False, lambda paths: asked(paths).update(required=["name"])),
        (False, lambda paths: asked(paths)["properties"]["name"].update(maxLength=5)),
        (False, lambda paths: answered(paths)["properties"].pop("token")),
        (False, lambda paths: answered(paths)["required"].remove("token")),
        (False, lambda paths: answered(paths)["properties"]["token"].update(type="integer")),
        (False, lambda paths: answered(paths)["properties"]["token"].update(nullable=True)),
        (False, lambda paths: query(paths)["required"].append("query kind")),
        (False, lambda paths: query(paths)["properties"]["query kind"]["schema"]["enum"].remove("gif")),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(is_allowed, change):
    promised = paths_of(json.loads((RELEASES[0] / "openapi.json").read_bytes()))
    change(today := copy.deepcopy(promised))
    assert any(breaks(promised, today)) != is_allowed
