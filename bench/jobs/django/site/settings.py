from shared_settings import *

INSTALLED_APPS = ["shop", "django.contrib.admin", *DJANGO_APPS]
