"""Profiles, and the pages on which people look after their account."""

from typing import Any, cast

from allauth.decorators import rate_limit
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from knox.models import AuthToken

from lifeserver.accounts.forms import NameForm, PasswordCheckForm, TokenForm
from lifeserver.accounts.models import TokenLabel, User
from patterns.exporting import export_zip
from patterns.models import SavedPattern
from patterns.pages.gallery import page_of

MAX_TOKENS = 20
SPENT_FORMS = "spent token forms"  # in the session


def account_of(request: HttpRequest) -> User:
    return cast(User, request.user)


@require_safe
def profile(request: HttpRequest, username: str) -> HttpResponse:
    person = User.objects.named(username)
    if not person or person.is_guest or not person.is_active:
        raise Http404
    if username != person.username:
        return redirect("profile", person.username)
    patterns = SavedPattern.objects.listed().filter(owner=person)
    context = {"person": person, "count": patterns.count(), **page_of(request, patterns)}
    return render(request, "account/profile.html", context)


def settings_page(request: HttpRequest, **changes: Any) -> HttpResponse:
    account = account_of(request)
    context = {
        "name_form": NameForm(initial={"display_name": account.display_name}),
        "token_form": TokenForm(),
        "tokens": AuthToken.objects.filter(user=account).select_related("label").order_by("created"),
    }
    return render(request, "account/settings.html", context | changes)


@login_required
def settings(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return settings_page(request)
    form = NameForm(request.POST)
    if not form.is_valid():
        return settings_page(request, name_form=form)
    account = account_of(request)
    account.display_name = form.cleaned_data["display_name"]
    account.save(update_fields=["display_name"])
    messages.success(request, f"Others in a room now see you as {account}.")
    return redirect("settings")


@login_required
def create_token(request: HttpRequest) -> HttpResponse:
    """Answers with the page itself, not a redirect, so that the token is never stored."""
    if request.method != "POST":
        return redirect("settings")
    form, spent = TokenForm(request.POST), request.session.get(SPENT_FORMS, [])
    if form.is_valid() and form.cleaned_data["serial"] in spent:
        messages.info(request, "That token has been made already. If you did not copy it, revoke it and make another.")
        return redirect("settings")
    if form.is_valid() and AuthToken.objects.filter(user=request.user).count() >= MAX_TOKENS:
        form.add_error(None, f"You have {MAX_TOKENS} tokens, which is the limit. Revoke one first.")
    if form.errors:
        return settings_page(request, token_form=form)
    with transaction.atomic():
        token, secret = AuthToken.objects.create(request.user)
        TokenLabel.objects.create(token=token, name=form.cleaned_data["name"])
    if serial := form.cleaned_data["serial"]:
        request.session[SPENT_FORMS] = [*spent, serial][-MAX_TOKENS:]
    return settings_page(request, new_token=secret)


@login_required
@require_POST
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    get_object_or_404(AuthToken, user=request.user, token_key=key).delete()
    messages.success(request, "The token is revoked.")
    return redirect("settings")


@login_required
@require_safe
def export(request: HttpRequest) -> FileResponse:
    return FileResponse(export_zip(request.user), as_attachment=True, filename="lifeserver-patterns.zip")


@login_required
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def delete_account(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    form = PasswordCheckForm(account, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "account/delete.html", {"form": form})
    account.delete()
    auth.logout(request)
    messages.success(request, "Your account is deleted.")
    return redirect("/")
