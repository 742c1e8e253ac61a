import csv

from django.contrib import admin, messages
from django.http import HttpResponse

from .models import Customer, Line, Order, Product, Tag

admin.site.register(Tag)


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ["name", "email", "country", "newsletter"]
    list_filter = ["country"]
    search_fields = ["name"]
    actions = ["export", "subscribe"]

    @admin.action(description="Export as CSV")
    def export(self, request, customers):
        response = HttpResponse(content_type="text/csv", headers={"Content-Disposition": "attachment; filename=customers.csv"})
        csv.writer(response).writerows(customers.values_list("name", "email"))
        return response

    @admin.action(description="Subscribe to the newsletter")
    def subscribe(self, request, customers):
        self.message_user(request, f"Subscribed {customers.update(newsletter=True)} customers.", messages.SUCCESS)


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ["name", "price", "stock"]
    list_editable = ["stock"]
    filter_horizontal = ["tags"]


class LineInline(admin.TabularInline):
    model = Line
    extra = 0


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ["number", "customer", "due", "status"]
    autocomplete_fields = ["customer"]
    inlines = [LineInline]
    actions = ["ship"]

    @admin.action(description="Mark as shipped")
    def ship(self, request, orders):
        if orders.exclude(status="Paid").exists():
            self.message_user(request, "Only paid orders can be shipped.", messages.ERROR)
        else:
            self.message_user(request, f"Shipped {orders.update(status='Shipped')} orders.", messages.SUCCESS)
