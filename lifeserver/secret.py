"""A secret key of its own for each installation, so that there is no default one."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

KEY_FILE = "secret_key"


def stored_secret_key(data_dir: Path) -> str:
    path = data_dir / KEY_FILE
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()
