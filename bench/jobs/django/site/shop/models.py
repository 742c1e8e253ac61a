from django.core.validators import FileExtensionValidator, MinValueValidator
from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80, unique=True)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Tag(Named):
    pass


class Customer(Named):
    email = models.EmailField()
    country = models.CharField(max_length=20, choices=[(name, name) for name in ("Germany", "Ghana", "Japan", "Peru")])
    newsletter = models.BooleanField(default=False)
    notes = models.TextField(blank=True)
    contract = models.FileField(blank=True, validators=[FileExtensionValidator(["txt", "pdf"])])


class Product(Named):
    price = models.DecimalField(max_digits=8, decimal_places=2, validators=[MinValueValidator(0)])
    stock = models.PositiveIntegerField()
    tags = models.ManyToManyField(Tag, blank=True)


class Order(models.Model):
    number = models.CharField(max_length=20, unique=True)
    customer = models.ForeignKey(Customer, models.PROTECT)
    due = models.DateField()
    status = models.CharField(max_length=9, default="Open", choices=[(name, name) for name in ("Open", "Paid", "Shipped")])

    def __str__(self):
        return self.number


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField(validators=[MinValueValidator(1)])
