"""What each release stored and promised, in a folder named for it. Later releases must honour all of them.

`python -m tests.releases.record` writes the folder of the version in pyproject.toml. Once that version is out, its
folder never changes.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent for path in FOLDER.glob("*/openapi.json"))
