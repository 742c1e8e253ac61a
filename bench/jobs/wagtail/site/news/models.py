from django.db import models
from modelcluster.contrib.taggit import ClusterTaggableManager
from modelcluster.fields import ParentalKey
from taggit.models import TaggedItemBase
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet


@register_snippet
class Author(models.Model):
    name = models.CharField(max_length=80, unique=True)
    email = models.EmailField()

    def __str__(self):
        return self.name


class ArticleTag(TaggedItemBase):
    content_object = ParentalKey("Article", related_name="tagged_items")


class Article(Page):
    date = models.DateField()
    body = RichTextField(blank=True)
    author = models.ForeignKey(Author, models.SET_NULL, null=True, blank=True)
    tags = ClusterTaggableManager(through=ArticleTag, blank=True)

    content_panels = [*Page.content_panels, "date", "body", "author", "tags"]
