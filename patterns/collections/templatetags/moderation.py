"""What waits for staff, for the admin's first page."""

from typing import Any

from django import template
from django.contrib import admin
from django.urls import reverse

from engine.analysis.names import counted
from patterns.admin import AWAITED
from patterns.collections.models import Collection
from patterns.models import Report, SavedPattern

register = template.Library()

QUEUES = (
    (SavedPattern, AWAITED, "approval=awaited", "to approve"),
    (Collection, AWAITED, "approval=awaited", "to approve"),
    (Report, {"resolved": False}, "resolved__exact=0", "to read"),
)


@register.simple_tag(takes_context=True)
def waiting_for_staff(context: Any) -> list[tuple[str, str]]:
    """The address of each list that has something in it, and how much that is."""
    request, found = context["request"], []
    for model, filters, query, task in QUEUES:
        listed, kind = admin.site.get_model_admin(model), model._meta
        if listed.has_view_permission(request) and (count := listed.get_queryset(request).filter(**filters).count()):
            address = reverse(f"admin:{kind.app_label}_{kind.model_name}_changelist")
            found.append((f"{address}?{query}", f"{counted(count, str(kind.verbose_name))} {task}"))
    return found
