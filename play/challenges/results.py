"""A class's results as CSV, for a spreadsheet."""

import csv
import unicodedata
from io import StringIO
from typing import Any

from rest_framework.renderers import BaseRenderer, JSONRenderer

COLUMNS = ("name", "solved", "tries", "solved_at", "detail")
COMPUTED_FROM = tuple("=+-@'(.,$€£#0123456789")  # a spreadsheet takes these to begin a formula, a number or a date


def as_text(value: str) -> str:
    """An apostrophe in front is how a spreadsheet is told that a cell is text."""
    plain = unicodedata.normalize("NFKC", value).lstrip()
    return f"'{value}" if plain.startswith(COMPUTED_FROM) or plain.lower() in ("true", "false") else value


class ResultsRenderer(BaseRenderer):
    media_type, format = "text/csv", "csv"

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        response = renderer_context["response"]
        if response.exception:
            response["Content-Type"] = JSONRenderer.media_type
            return JSONRenderer().render(data)
        response["Content-Disposition"] = 'attachment; filename="results.csv"'
        file = StringIO()
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows(
            {**row, "name": as_text(row["name"]), "solved": "yes" if row["solved"] else "no"} for row in data
        )
        return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
