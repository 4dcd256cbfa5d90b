"""The examples of the OpenAPI schema. All are about one glider."""

from typing import Any

from drf_spectacular.utils import OpenApiExample

from jobs.work import unwatched
from patterns.computing import work

_RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
_READ = work.evolve(_RLE.encode(), unwatched, 0)
_RULE = {key: _READ[key] for key in ("table", "definition", "space")}
_PATTERN = {
    "slug": "glider",
    "url": "https://life.example/p/glider",
    "name": "Glider",
    "description": "The smallest spaceship.",
    "discoverer": "Richard K. Guy",
    "tags": ["classic"],
    "visibility": "public",
    "owner": None,
    "preset": True,
    "category": "Spaceships",
    "rule": "B3/S23",
    "rule_key": "B3/S23",
    "width": 3,
    "height": 3,
    "population": 5,
    "kind": "spaceship",
    "period": 4,
    "speed": "c/4 diagonal",
    "apgcode": "xq4_153",
    "summary": "glider, c/4 diagonal",
    "likes": 12,
    "liked": False,
    "mine": False,
    "hidden": False,
    "awaits_approval": False,
    "thumbnail": "https://life.example/p/glider.png",
    "animation": "https://life.example/p/glider.gif",
    "created": "2026-01-01T12:00:00Z",
}
_IDENTITY = {
    **{key: _PATTERN[key] for key in ("kind", "summary", "period", "speed", "apgcode")},
    **dict.fromkeys(("generation", "population", "census", "final_period", "output", "stream_period")),
    **dict.fromkeys(("variety", "growth", "heat", "volatility", "rotor", "stator")),
    "name": "glider",
    "dx": 1,
    "dy": 1,
    "fingerprint": "0893fa712c234613ce9721eda630a2d0",
}
_DETAILS = {**_PATTERN, "parent": None, "grid": None, "identity": _IDENTITY, "rle": _RLE, **_RULE}
_JOB = {
    "id": "0b0e7a4c-5f0e-4f0b-9d55-3c1f4f0a2b6e",
    "state": "running",
    "progress": 0.4,
    "result": None,
    "error": None,
}


def answer(name: str, value: dict[str, Any], **options: Any) -> OpenApiExample:
    return OpenApiExample(name, value, response_only=True, **options)


FILE = [
    OpenApiExample("A glider", _RLE, media_type="text/plain", request_only=True),
    OpenApiExample("A glider", {"source": _RLE}, media_type="application/json", request_only=True),
]
PATTERN = answer("The glider", _PATTERN)
DETAILS = answer("The glider", _DETAILS)
SAVED = answer("The first glider", {**_DETAILS, "duplicates": [], "notices": []})
EVOLVED = answer("After 4 generations", {**_READ, "x": 1, "y": 1, "generation": 4})
IDENTIFIED = answer("A glider", {**_IDENTITY, "rule": "B3/S23", "notices": []})
RUNNING_JOB = answer("Long work", _JOB, status_codes=["202"])
