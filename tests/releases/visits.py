"""A visit is a request and its answer, recorded from the server that wrote the data and replayed on a later one."""

import re

import httpx

from tests.support.clients import NO_TLS, Socket

PASSING = {"active", "viewers", "epoch", "frame", "version", "now", "qr"}  # these change when a room wakes
KEY = "what the recorded sessions are signed with"


def new_data_folder(parent):
    (data := parent / "data").mkdir()
    (data / "secret_key").write_text(KEY)
    return data


def lasting(value):
    if isinstance(value, dict):
        return {key: lasting(inner) for key, inner in value.items() if key not in PASSING}
    if isinstance(value, list):
        return list(map(lasting, value))
    return re.sub(r"(T\d\d:\d\d:\d\d)\.\d+", r"\1", value) if isinstance(value, str) else value


def as_much_as(recorded, value):
    """The value without the fields that have been added since the recording."""
    if isinstance(recorded, dict) and isinstance(value, dict):
        return {key: as_much_as(recorded[key], value[key]) for key in recorded.keys() & value.keys()}
    if isinstance(recorded, list) and isinstance(value, list) and len(recorded) == len(value):
        return list(map(as_much_as, recorded, value))
    return value


class Visitor(httpx.Client):
    def __init__(self, url, credentials):
        super().__init__(base_url=url, headers={"Host": "localhost"}, timeout=60, verify=NO_TLS)
        self.url, self.credentials = url, credentials

    def visit(self, who, method, path, body=None):
        """Besides HTTP's methods there are CHAT, for what a room's socket recalls, and LOGIN."""
        if method == "CHAT":
            with Socket(self.url, path, headers=self.credentials[who], replays=False) as socket:
                return lasting(socket.until("chat"))
        if method == "LOGIN":
            return self.submit("/accounts/login/", body).status_code
        self.cookies.clear()
        response = self.request(method, path, headers=self.credentials[who], json=body).raise_for_status()
        return lasting(response.json()) if "json" in response.headers["Content-Type"] else response.text

    def submit(self, path, form):
        self.get("/join")
        return self.post(path, data=form, headers={"X-CSRFToken": self.cookies["csrftoken"]})
