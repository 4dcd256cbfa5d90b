from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from engine import Pattern
from engine.pictures import render
from engine.pictures.options import FRAMES, HELP, MEDIA_TYPES, NUMBERS, THEMES
from lifeserver.management.pattern_command import PatternCommand, folder, progress_bar, whole_number


class Command(PatternCommand):
    help = "Draw a pattern as a PNG, an SVG or a GIF: one generation, a strip or an animation of a range, or a loop."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("output", type=picture_path, metavar="OUTPUT", help="ends in .png, .svg or .gif")
        parser.add_argument("--theme", choices=THEMES, help=HELP["theme"])
        parser.add_argument("--frame", choices=FRAMES, help=HELP["frame"])
        parser.add_argument("--no-grid-lines", dest="grid_lines", action="store_false", help=HELP["grid_lines"])
        for name in NUMBERS:
            parser.add_argument(f"--{name}", type=whole_number, metavar="N", help=HELP[name])

    def answer(self, pattern: Pattern, **options: Any) -> str:
        output, given = options["output"], {name: options[name] for name in HELP if options[name] is not None}
        with progress_bar("Drawing") as progress:
            picture = render(pattern, kind_of(output), progress=progress, **given)
        try:
            output.write_bytes(picture)
        except OSError as error:
            raise CommandError(f"{output}: {error.strerror}.") from error
        return ""


def kind_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def picture_path(text: str) -> Path:
    """Checked before the drawing, which may take long."""
    path = Path(text)
    if kind_of(path) not in MEDIA_TYPES:
        raise ArgumentTypeError(f"{text!r} does not end in .png, .svg or .gif")
    folder(str(path.parent))
    return path
