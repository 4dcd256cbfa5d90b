"""Where staff approve, read reports and hide."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from patterns.models import Report, SavedPattern
from patterns.sharing import Shareable, Visibility

if TYPE_CHECKING:
    ShareableAdminBase = admin.ModelAdmin[Any]
    ReportAdminBase = admin.ModelAdmin[Report]
else:
    ShareableAdminBase = ReportAdminBase = admin.ModelAdmin

AWAITED = {"submitted__isnull": False, "hidden": False}


def link_to_page(row: Any) -> str:
    is_pattern = isinstance(row, SavedPattern)
    label = format_html('<img src="{}" width="120" alt="Open">', row.thumbnail_url) if is_pattern else "Its patterns"
    return format_html('<a href="{}">{}</a>', row.get_absolute_url(), label)


def hide(rows: Iterable[Shareable]) -> int:
    distinct = set(rows)
    for row in distinct:
        type(row)._default_manager.filter(pk=row.pk).update(hidden=True)
        row.reports.update(resolved=True)
    return len(distinct)


class ApprovalFilter(admin.SimpleListFilter):
    title = parameter_name = "approval"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("awaited", "Awaiting approval")]

    def queryset(self, request: HttpRequest, patterns: QuerySet[Any]) -> QuerySet[Any]:
        return patterns.filter(**AWAITED) if self.value() else patterns


class DatedActionForm(ActionForm):
    """Says when the list was shown, so that nothing is approved that staff have not seen."""

    shown = forms.DateTimeField(label="", widget=forms.HiddenInput, initial=timezone.now, required=False)


class ShareableAdmin(ShareableAdminBase):
    """Staff approve and hide what others can see, and never read what is private."""

    list_select_related = ("owner",)
    list_per_page = 30
    search_fields = ("=slug", "name", "owner__username")
    action_form = DatedActionForm
    actions = ("approve_patterns", "hide_patterns", "show_patterns")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).exclude(visibility=Visibility.PRIVATE)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def preview(self, row: Shareable) -> str:
        return link_to_page(row)

    def listed(self, row: Shareable) -> str:
        if row.hidden:
            return "Hidden"
        return "Awaits approval" if row.awaits_approval else "Yes" if row.is_listed else "No"

    @admin.action(description="Approve for the gallery", permissions=["change"])
    def approve_patterns(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        shown = forms.DateTimeField(required=False).clean(request.POST.get("shown")) or timezone.now()
        self.message_user(request, f"Approved: {rows.filter(submitted__lte=shown).update(submitted=None)}.")
        if newer := rows.filter(submitted__gt=shown).count():
            detail = f"Not approved, since they were saved or changed after the list was shown: {newer}. Look again."
            self.message_user(request, detail, messages.WARNING)

    @admin.action(description="Hide from everyone but the owner", permissions=["change"])
    def hide_patterns(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self.message_user(request, f"Hidden: {hide(rows)}.")

    @admin.action(description="Show again", permissions=["change"])
    def show_patterns(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self.message_user(request, f"Shown again: {rows.update(hidden=False)}.")


@admin.register(SavedPattern)
class PatternAdmin(ShareableAdmin):
    list_display = ("name", "preview", "said", "owner", "visibility", "kind", "like_count", "created", "listed")
    list_filter = (ApprovalFilter, "hidden", "visibility", "is_preset", "kind")
    readonly_fields = ("preview", "slug", "owner", "visibility", "tags", "rule", "kind", "population", "created")
    fields = ("name", "description", "discoverer", "hidden", *readonly_fields)

    @admin.display(description="Description, discoverer and tags")
    def said(self, pattern: SavedPattern) -> str:
        """All of it, since that is what staff approve."""
        parts = (pattern.description, pattern.discoverer, ", ".join(pattern.tags))
        return " · ".join(filter(None, parts))


@admin.register(Report)
class ReportAdmin(ReportAdminBase):
    list_display = ("reason", "reported", "preview", "reporter", "created", "resolved")
    list_filter = ("resolved",)
    list_select_related = ("pattern", "collection", "reporter")
    list_per_page = 30
    ordering = ("resolved", "-created")
    readonly_fields = ("reported", "preview", "reason", "reporter", "created")
    fields = (*readonly_fields, "resolved")
    actions = ("hide_patterns", "dismiss")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        is_private = Q(pattern__visibility=Visibility.PRIVATE) | Q(collection__visibility=Visibility.PRIVATE)
        return super().get_queryset(request).exclude(is_private)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def reported(self, report: Report) -> str:
        subject, kind = report.subject, report.subject._meta
        address = reverse(f"admin:{kind.app_label}_{kind.model_name}_change", args=[subject.pk])
        return format_html('The {} <a href="{}">{}</a>', kind.verbose_name, address, subject.name)

    def preview(self, report: Report) -> str:
        return link_to_page(report.subject)

    @admin.action(description="Hide what is reported", permissions=["change"])
    def hide_patterns(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        self.message_user(request, f"Hidden: {hide(report.subject for report in reports)}.")

    @admin.action(description="Dismiss these reports", permissions=["change"])
    def dismiss(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        self.message_user(request, f"Dismissed: {reports.update(resolved=True)}.")
