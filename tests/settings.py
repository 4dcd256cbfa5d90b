"""Settings for tests that run Django in their own process."""

import atexit
import os
import shutil
import tempfile

os.environ["LIFESERVER_DATA_DIR"] = tempfile.mkdtemp(prefix="lifeserver-tests-")
os.environ["LIFESERVER_RATE_LIMITS"] = "off"
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright keeps an event loop running in the main thread
os.environ.pop("REDIS_URL", None)
os.environ.pop("DATABASE_URL", None)
atexit.register(shutil.rmtree, os.environ["LIFESERVER_DATA_DIR"], ignore_errors=True)

from lifeserver.settings import *  # noqa: E402, F403
from lifeserver.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # a file, so that threads share it
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
