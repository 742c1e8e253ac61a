from shared_settings import *

WAGTAIL_APPS = ["contrib.redirects", "embeds", "sites", "users", "snippets", "documents", "images", "search", "admin"]
INSTALLED_APPS = ["news", *(f"wagtail.{name}" for name in WAGTAIL_APPS), "wagtail", "modelcluster", "taggit", "django_filters", *DJANGO_APPS]
WAGTAIL_SITE_NAME = "Newsroom"
WAGTAILADMIN_BASE_URL = "http://127.0.0.1"
WAGTAILDOCS_EXTENSIONS = ["txt", "pdf"]
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
