import os

from django.contrib.auth.models import User
from news.models import Article, Author
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import Site

for user in os.environ["SEED_USERS"].split(","):
    User.objects.create_superuser(user, password=os.environ["SEED_PASSWORD"])

for index, name in enumerate(("Ines Duarte", "Kofi Mensah", "Mei Tanaka", "Olaf Berg")):
    Author.objects.create(name=name, email=f"author{index}@example.test")

home = Site.objects.get().root_page
for title in ("Harbour reopens", "Harbour reopens again", "Library hours", "Market day", "New ferry", "Road works"):
    article = home.add_child(instance=Article(title=title, date="2026-11-02", body="<p>To follow.</p>"))
    article.save_revision().publish()

for path in ("/autumn-fair", "/autumn-sale", "/spring-fair", "/summer-camp", "/summer-sale"):
    Redirect.objects.create(old_path=path, redirect_link=f"https://example.test{path}")
