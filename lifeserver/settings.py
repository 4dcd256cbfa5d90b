"""Settings for both deployments. docs/deployment.md lists the environment variables."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from csp.constants import NONCE, NONE, SELF

import frontend
from lifeserver.secret import stored_secret_key

env = environ.Env()


def _number(name: str, default: int, kind: type[float] = int) -> Any:
    with suppress(ValueError):
        if (number := kind(env.str(name, "") or default)) >= 0:
            return number
    raise SystemExit(f"{name} must be a plain number, such as {default or 5000}.")


DATA_DIR = Path(env.str("LIFESERVER_DATA_DIR", "") or platformdirs.user_data_dir("lifeserver")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
FRONTEND_DIR = Path(frontend.__file__).parent

SECRET_KEY = env.str("LIFESERVER_SECRET_KEY", "") or stored_secret_key(DATA_DIR)
DEBUG = False
REDIS_URL = env.str("REDIS_URL", "")
RATE_LIMITS = env.bool("LIFESERVER_RATE_LIMITS", True)
MAX_SOCKETS = _number("LIFESERVER_MAX_SOCKETS", 0)  # 0 leaves it to lifeserver.serving.capacity
METRICS_ADDRESS = env.str("LIFESERVER_METRICS", "")

# The public address. It goes into invitations, and if it is https, a proxy in front is taken to end TLS.

PUBLIC_URL = env.str("LIFESERVER_PUBLIC_URL", "").strip().rstrip("/").lower()
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise SystemExit("LIFESERVER_PUBLIC_URL must be like https://life.example.org, with a scheme and no path.")
_is_behind_tls = _public.scheme == "https"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *map(str.strip, env.list("LIFESERVER_ALLOWED_HOSTS", default=[]))]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(_public.netloc.removesuffix(f":{_public.port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
TRUSTED_PROXIES = env.list("LIFESERVER_TRUSTED_PROXIES", default=["127.0.0.1", "::1"] if _is_behind_tls else [])
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _is_behind_tls
if _is_behind_tls:
    SECURE_SSL_HOST = _public.netloc
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Apps

INSTALLED_APPS = [
    "lifeserver",
    "lifeserver.accounts",
    "play",
    "rooms",
    "patterns",
    "patterns.collections",
    "patterns.searches",
    "jobs",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "corsheaders",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]

MIDDLEWARE = [
    "lifeserver.health.ProbeMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "lifeserver.caching.NoStoreMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "lifeserver.accounts.guests.GuestMiddleware",
    "lifeserver.expiry.VisitMiddleware",
    "common.api.queries.IgnoredParametersMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "lifeserver.urls"
ASGI_APPLICATION = "lifeserver.asgi.application"
TIME_ZONE = "UTC"
DATA_UPLOAD_MAX_MEMORY_SIZE = None  # lifeserver.serving.bodies has a limit for each route, and applies it sooner

# Storage and messages

SQLITE_FILE = "lifeserver.sqlite3"
DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "") or "sqlite://:memory:")}
if not env.str("DATABASE_URL", ""):
    DATABASES["default"]["NAME"] = DATA_DIR / SQLITE_FILE
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # Without WAL and IMMEDIATE, transactions that read and then write fail whenever they overlap.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 10,
    }
else:
    # Under ASGI every request has a thread of its own, so only a pool reuses connections, and bounds their number.
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {}).update(
        connect_timeout=3, pool={"min_size": 2, "max_size": 16, "timeout": 3, "reconnect_timeout": 2}
    )
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {
    "default": {"BACKEND": "common.channel_layer.RedisLayer", "CONFIG": {"url": REDIS_URL}}
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 10_000, "group_expiry": 2**30}}
}

# Seconds that a room stays in a worker's memory after its last viewer or request, and how many one worker hosts.
ROOM_IDLE_SECONDS = _number("LIFESERVER_ROOM_IDLE_SECONDS", 60, float)
ROOMS_PER_WORKER = _number("LIFESERVER_ROOMS_PER_WORKER", 1200)
PLANE_BYTES_PER_WORKER = _number("LIFESERVER_PLANE_MIB_PER_WORKER", 4096) * 2**20

# People

SIGN_UPS = env.bool("LIFESERVER_SIGN_UPS", True)
APPROVAL = env.bool("LIFESERVER_APPROVAL", False)  # whether public patterns wait for staff

AUTH_USER_MODEL = "accounts.User"
SESSION_COOKIE_AGE = 365 * 24 * 3600  # a guest has nothing but this cookie
REST_KNOX = {"TOKEN_TTL": None, "AUTH_HEADER_PREFIX": "Bearer"}
KNOX_TOKEN_MODEL = "knox.AuthToken"

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "lifeserver.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "lifeserver.accounts.forms.LoginForm",
    "signup": "lifeserver.accounts.forms.SignupForm",
    "change_password": "lifeserver.accounts.forms.ChangePasswordForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = None  # ask, since a classroom's computers are shared
ACCOUNT_RATE_LIMITS = RATE_LIMITS and {  # a whole school may come from one address
    "signup": "600/h/ip",
    "login": "600/m/ip",
    "login_failed": "300/m/ip,10/5m/key",
}

# API

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "knox.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "common.api.schema.AutoSchema",
    "DEFAULT_PAGINATION_CLASS": "common.api.paging.KeysetPagination",
    "DEFAULT_THROTTLE_CLASSES": ["common.api.throttles.Throttle"],
    "EXCEPTION_HANDLER": "common.api.errors.handle_exception",
    "NUM_PROXIES": 0,  # anyone can send X-Forwarded-For, so the address is the one that the server reports
    "PAGE_SIZE": 50,
    "UNICODE_JSON": False,  # an error may quote half of a surrogate pair, which UTF-8 cannot hold
}

# Requests a minute, (per person, per address). A view's `throttle_scope` counts its writes.
RATES = {
    "requests": (1200, 12_000),
    "guests": (1000, 1000),
    "rooms": (30, 600),
    "saves": (120, 1200),
    "reports": (10, 60),
    "searches": (30, 600),
    "computing": (240, 2400),
}
CACHES = {  # where every rate is counted
    "default": {
        "BACKEND": "lifeserver.shared_cache.SharedCache"
        if REDIS_URL
        else "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "lifeserver",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

JOB_PROCESSES = _number("LIFESERVER_JOB_PROCESSES", 4)  # jobs that one worker runs at a time

# Other sites' pages may read what is public. Their requests never carry our cookies.
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ("GET", "HEAD", "OPTIONS")
CORS_EXPOSE_HEADERS = ("ETag", "Location", "Retry-After")
CORS_URLS_REGEX = r"^/(api/.*|p/[\w-]+\.\w+)$"

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Lifeserver",
    "VERSION": "1",
    "DESCRIPTION": "Shared rooms, a pattern library, and Life as a service. `POST /api/v1/guests/` gives you a token.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENUM_NAME_OVERRIDES": {
        "GrantableRoleEnum": "rooms.models.GRANTABLE_ROLES",
        "RoleEnum": "rooms.models.Role",
        "VisibilityEnum": "patterns.models.Visibility",
    },
}

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [FRONTEND_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "lifeserver.accounts.adapter.site_policy",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [FRONTEND_DIR / "static"]
STORAGES = {"staticfiles": {"BACKEND": "lifeserver.serving.static.FingerprintedStorage"}}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF, NONCE],
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Logs

_level = env.str("LIFESERVER_LOG_LEVEL", "INFO").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"host": {"()": "lifeserver.logs.ExplainHost"}, "outages": {"()": "lifeserver.logs.BriefOutages"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outages"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": _level} for name in ("common", "jobs", "lifeserver", "patterns", "play", "rooms")},
        "django.request": {"level": "ERROR"},  # lifeserver.serving.traffic logs the refusals
        "django.security.DisallowedHost": {"filters": ["host"]},
    },
}
