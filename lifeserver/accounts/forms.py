import secrets
from typing import Any

from allauth.account import forms as allauth
from django import forms

from common.text import one_line
from lifeserver.accounts.models import MAX_NAME_LENGTH, User


def drop_placeholders(form: forms.Form) -> None:
    """allauth repeats each label inside its field, and explains passwords in a list of its own markup."""
    for field in form.fields.values():
        field.widget.attrs.pop("placeholder", None)
        field.help_text = ""
        field.error_messages["required"] = "Fill this in."


class LoginForm(allauth.LoginForm):  # type: ignore[misc]
    remember = forms.BooleanField(label="Stay logged in on this device", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        drop_placeholders(self)


class SignupForm(allauth.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        drop_placeholders(self)
        self.fields["password1"].help_text = "At least 8 characters. Keep it safe: there is no reset by mail."


class ChangePasswordForm(allauth.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        drop_placeholders(self)


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_NAME_LENGTH, **options)

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class NameForm(forms.Form):
    display_name = NameField(label="Name in rooms", required=False, help_text="Leave it empty to use your username.")


class TokenForm(forms.Form):
    name = NameField(
        label="Name of a new token",
        help_text="Something to know it by, such as the name of the script.",
        error_messages={"required": "Give the token a name."},
    )
    # It tells a form that is sent again, as by reloading its answer, from a new one.
    serial = forms.SlugField(widget=forms.HiddenInput, initial=secrets.token_hex, max_length=64, required=False)


class PasswordCheckForm(forms.Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
