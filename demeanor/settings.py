"""Every setting that a site may change comes from the environment; see docs/deployment.md."""

import secrets
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from projects import limits
from projects.extras import how_to_install

VERSION = "0.1.0"

env = environ.Env()

CODE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = Path(env.str("DEMEANOR_DATA", "") or platformdirs.user_data_dir("demeanor", False))
DATA_DIR = DATA_DIR.expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def _stored_secret_key() -> str:
    path = DATA_DIR / "secret-key"
    with FileLock(DATA_DIR / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


SECRET_KEY = env.str("DEMEANOR_SECRET_KEY", "") or _stored_secret_key()
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

# The address at which people reach the site. HTTPS means that a proxy stands in front of it.
SITE_URL = env.str("DEMEANOR_URL", "").rstrip("/")
BEHIND_PROXY = SITE_URL.startswith("https://")
if SITE_URL:
    if not SITE_URL.startswith(("http://", "https://")) or urlsplit(SITE_URL).path:
        raise ImproperlyConfigured("DEMEANOR_URL must look like https://lab.example.org.")
    ALLOWED_HOSTS.append(str(urlsplit(SITE_URL).hostname))
if BEHIND_PROXY:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "demeanor",
    "workflow",
    "scoring",
    "annotation",
    "studies",
    "corpus",
    "jobs",
    "projects",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "demeanor.logs.log_requests",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "projects.middleware.uncached_by_default",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "projects.middleware.RefusalMiddleware",
    "jobs.middleware.ErrandMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "demeanor.urls"
FORM_RENDERER = "projects.pages.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CODE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "projects.access.current_project",
                "workflow.navigation.tabs",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
            ],
        },
    }
]

if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "demeanor.sqlite3"}
if _database["ENGINE"].endswith("sqlite3"):
    # FULL makes an acknowledged answer survive a power cut. IMMEDIATE makes writers queue,
    # where deferred transactions would fail on meeting each other.
    _database["ENGINE"] = "demeanor.sqlite3"
    _database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "cached_statements": 40,  # each thread keeps its own
    }
else:
    # A database host that has vanished refuses nothing, and would hold each thread for minutes.
    _patience = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 20_000}
    _database["OPTIONS"] = _patience | {"keepalives_interval": 5} | _database.get("OPTIONS", {})
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

EMBEDDED_BROKER = not env.str("REDIS_URL", "")
# Without Redis each worker is its own broker, and tells itself of the jobs that it finds.
BROKER_URL = "memory://" if EMBEDDED_BROKER else env.str("REDIS_URL")
# Imported when a worker starts, so that its first job does not wait for them.
WORKER_PRELOAD = {"general": ["scoring.preload"], "media": [], "errands": ["workflow.preload"]}
# Called by the scheduler every half minute.
CHORES = [
    "studies.slots.expire_everywhere",
    "studies.recording.chores.join_abandoned",
    "studies.recording.chores.drop_joined_pieces",
    "studies.slots.deal_ahead",
    "studies.tallies.catch_up_everywhere",
    "annotation.disputes.compare_everywhere",
    "scoring.refreshing.refresh_outrun",
    "corpus.leftovers.sweep",
    "jobs.staging.discard_abandoned",
    "projects.traces.empty_log",
]

AUTH_USER_MODEL = "projects.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "projects.sessions.Backend",
]
SESSION_ENGINE = "projects.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "projects.passwords.UncommonPassword"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600
# Name and address together: one person's typing errors must not lock out a whole lab.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "projects.accounts.throttled_name"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "projects/locked_out.html"

SECURE_CSP = {
    "default-src": ["'self'"],
    "img-src": ["'self'", "data:", "blob:"],
    "media-src": ["'self'", "blob:"],
    "object-src": ["'none'"],
    "base-uri": ["'none'"],
    "frame-ancestors": ["'none'"],
}

MEDIA_ROOT = DATA_DIR / "files"  # has no address: views check access and then send a file
PROXY_SENDS_MEDIA = env.bool("DEMEANOR_PROXY_SENDS_MEDIA", False)
BUCKET = env.str("DEMEANOR_S3_BUCKET", "")
if BUCKET:
    if not find_spec("storages"):
        raise ImproperlyConfigured(f"A bucket needs the s3 extra. {how_to_install('s3')}")
    STORAGES = global_settings.STORAGES | {"default": {"BACKEND": "storages.backends.s3.S3Storage"}}
    AWS_STORAGE_BUCKET_NAME = BUCKET
    AWS_S3_ENDPOINT_URL = env.str("DEMEANOR_S3_ENDPOINT")
    AWS_S3_ADDRESSING_STYLE = "path"  # so that the proxy has one host to fetch from
    AWS_S3_SIGNATURE_VERSION = "s3v4"
    AWS_S3_MAX_MEMORY_SIZE = 8 * 2**20
    AWS_QUERYSTRING_EXPIRE = 60
STATIC_URL = "/static/"
STATICFILES_DIRS = [CODE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = limits.FILES_PER_REQUEST

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "projects.api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "projects.api.parsing.BoundedJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_PAGINATION_CLASS": "projects.api.paging.Paging",
    "PAGE_SIZE": 200,
    "EXCEPTION_HANDLER": "projects.api.base.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Demeanor",
    "DESCRIPTION": "Make a token on your account page and send `Authorization: Bearer TOKEN`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/(projects/\{slug\}/(?=.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],
}

USE_I18N = False
TIME_ZONE = env.str("DEMEANOR_TIME_ZONE", "UTC")

SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    if not SITE_URL:  # a link built from a request's Host header could point anywhere
        raise ImproperlyConfigured("Mail holds links, so EMAIL_URL also needs DEMEANOR_URL.")
    _mail = env.email_url("EMAIL_URL")
    _smtp = {
        "host": _mail["EMAIL_HOST"],
        "port": _mail["EMAIL_PORT"],
        "username": _mail["EMAIL_HOST_USER"],
        "password": _mail["EMAIL_HOST_PASSWORD"],
        "use_tls": _mail.get("EMAIL_USE_TLS"),
        "use_ssl": _mail.get("EMAIL_USE_SSL"),
        "timeout": 10,
    }
    MAILERS = {"default": {"BACKEND": _mail["EMAIL_BACKEND"], "OPTIONS": _smtp}}
    DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"demeanor@{ALLOWED_HOSTS[-1]}"

WORD_VECTORS = env.str("DEMEANOR_WORD_VECTORS", "")  # empty for the default of the text network
SPEECH_MODEL = env.str("DEMEANOR_SPEECH_MODEL", "") or "openai/whisper-small"

LOG_DETAILS = env.bool("DEMEANOR_LOG_DETAILS", False)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "demeanor.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "demeanor.requests": {"level": "INFO" if BEHIND_PROXY else "WARNING"},
        # Their warnings are routine, and would put names and addresses in the log.
        **{name: {"level": "ERROR"} for name in ("axes", "django", "waitress.queue")},
        # Without Redis it warns, wrongly, that it will connect to localhost.
        "kombu.connection": {"level": "ERROR"},
    },
}
