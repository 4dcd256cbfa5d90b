"""Of allauth's pages, only those that need no mail."""

from allauth.account import views as allauth
from django.urls import path, re_path

from lifeserver.accounts import views

urlpatterns = [
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/settings/", views.settings, name="settings"),
    path("accounts/tokens/", views.create_token, name="create_token"),
    path("accounts/tokens/<slug:key>/revoke/", views.revoke_token, name="revoke_token"),
    path("accounts/export/", views.export, name="export"),
    path("accounts/delete/", views.delete_account, name="delete_account"),
    re_path(r"^u/(?P<username>[\w.@+-]+)\Z", views.profile, name="profile"),
]
