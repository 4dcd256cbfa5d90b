import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connection

from lifeserver.secret import KEY_FILE


class Command(BaseCommand):
    help = "Copy the data folder as it is at one moment, even while serving. To restore, serve from the copy."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="where to put the copy; it must not exist yet")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError('This copies SQLite. For PostgreSQL: pg_dump --format=custom "$DATABASE_URL" > FILE')
        if not Path(connection.settings_dict["NAME"]).exists():
            raise CommandError(f"There is no database in {settings.DATA_DIR}. Is LIFESERVER_DATA_DIR set?")
        try:
            folder.mkdir(mode=0o700, parents=True)
        except OSError as error:
            raise CommandError(f"Cannot make the folder {folder}: {error.strerror}.") from None
        try:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(folder.resolve() / settings.SQLITE_FILE)])
            if (key := settings.DATA_DIR / KEY_FILE).exists():  # without it every guest is signed out for good
                shutil.copy(key, folder)
        except (OperationalError, OSError) as error:
            shutil.rmtree(folder)  # half a backup must not pass for a whole one
            raise CommandError(f"Cannot write the backup: {error}") from None
        self.stdout.write(f"Backed up to {folder}")
