import os

from django.contrib.auth.models import User
from shop.models import Customer, Order, Product, Tag

for user in os.environ["SEED_USERS"].split(","):
    User.objects.create_superuser(user, password=os.environ["SEED_PASSWORD"])

for name in ("Fragile", "Garden", "Kitchen", "Sale", "Sale ended"):
    Tag.objects.create(name=name)

CUSTOMERS = {
    "Germany": ["Alder Ltd", "Birch & Sons", "Müller GmbH"],
    "Ghana": ["Alder Ltd Holdings", "Cedar Co"],
    "Japan": ["Elm Trading", "Fir Works", "Hazel Inc"],
    "Peru": ["Larch SA", "Maple Foods"],
}
for country, names in CUSTOMERS.items():
    for name in names:
        Customer.objects.create(name=name, country=country, email=f"office{Customer.objects.count()}@example.test")

for index, name in enumerate(("Kettle", "Kettle XL", "Lamp", "Rake", "Teapot", "Watering can")):
    Product.objects.create(name=name, price=10 + index, stock=20 + index)

for index, customer in enumerate(Customer.objects.all()[:6]):
    status = "Paid" if index < 4 else "Open"
    Order.objects.create(number=f"SO-{101 + index}", customer=customer, due="2027-02-01", status=status)
