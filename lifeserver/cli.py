"""The `lifeserver` command: Django's management commands, with ours up front."""

import os
import sys
from importlib.metadata import version

USAGE = """\
usage: lifeserver COMMAND [options]

  serve            Serve rooms, the API and the gallery
  worker           Host rooms and run jobs (needs REDIS_URL)
  evolve           Run a pattern file and print the result as RLE
  identify         Say what a pattern is
  population       Print a pattern's population by generation, as CSV
  render           Draw a pattern as a PNG, an SVG or a GIF
  search           Run random soups and count the objects that they leave
  import_patterns  Load a folder or zip of pattern files into the library
  backup           Copy the SQLite data folder, even while serving

`lifeserver COMMAND --help` describes one. `lifeserver help` lists Django's commands too.\
"""

# These need no settings, and start in half the time without them.
STANDALONE = ("evolve", "identify", "population", "render", "search")


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own
        print(version("lifeserver"))
        return
    try:
        run(["lifeserver", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)


def run(argv: list[str]) -> None:
    from django.core.management import execute_from_command_line, load_command_class

    if argv[1] in STANDALONE:
        load_command_class("lifeserver", argv[1]).run_from_argv(argv)
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lifeserver.settings")
        execute_from_command_line(argv)
