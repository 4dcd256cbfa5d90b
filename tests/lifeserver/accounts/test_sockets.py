"""A socket lasts as long as its login or token would be taken for a new request, and no longer."""

import secrets

import httpx
import pytest

from tests.support.clients import NO_TLS, Person, Socket
from tests.support.people import PASSWORD

NEW_PASSWORD = "spaceships go farther"
SOON = 5  # seconds, well before the review that every room gets anyway


class Login(httpx.Client):
    """One browser."""

    def __init__(self, url, page, **form):
        super().__init__(base_url=url, timeout=60, verify=NO_TLS)
        self.url = url
        self.get(page)
        self.submit(page, **form)

    def submit(self, page, **form):
        assert self.post(page, data=form, headers={"X-CSRFToken": self.cookies["csrftoken"]}).status_code == 302

    def connect(self, room):
        socket = Socket(
            self.url, room, headers={"Cookie": f"sessionid={self.cookies['sessionid']}", "Origin": self.url}
        )
        socket.until("key")
        return socket


def sign_up(url):
    name = f"user-{secrets.token_hex(4)}"
    return name, Login(url, "/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)


def shell(deployment, code):
    imports = "from lifeserver.accounts.models import User; from django.utils.timezone import now"
    return deployment.manage("shell", "-v0", "-c", f"{imports}; {code}").strip()


def is_signed_out(socket):
    return socket.until("error", seconds=SOON)["code"] == "signed_out"


def test_changing_a_password_closes_the_sockets_of_other_logins_but_not_of_tokens(deployment):
    url, (name, here) = deployment.url, sign_up(deployment.url)
    there, room = Login(url, "/accounts/login/", login=name, password=PASSWORD), Person(url).new_room()
    token = shell(deployment, f"print(AuthToken.objects.create(User.objects.get(username={name!r}))[1])")
    with there.connect(room) as other, Socket(url, room, headers={"Authorization": f"Bearer {token}"}) as script:
        script.until("key")
        here.submit("/accounts/password/", oldpassword=PASSWORD, password1=NEW_PASSWORD, password2=NEW_PASSWORD)
        assert is_signed_out(other)
        assert script.do("step")["type"] == "ack"
    with here.connect(room) as own:
        assert own.do("step")["type"] == "ack"


def test_a_password_set_by_staff_closes_that_persons_sockets_alone(server):
    (_, pupil), (staff_name, staff) = sign_up(server.url), sign_up(server.url)
    shell(server, f"User.objects.filter(username={staff_name!r}).update(is_staff=True, is_superuser=True)")
    room, page = (
        Person(server.url).new_room(),
        f"/admin/accounts/user/{pupil.get('/api/v1/me/').json()['id']}/password/",
    )
    with pupil.connect(room) as theirs, sign_up(server.url)[1].connect(room) as other:
        staff.submit(page, password1=NEW_PASSWORD, password2=NEW_PASSWORD, usable_password="true")
        assert is_signed_out(theirs)
        assert other.do("step")["type"] == "ack"


@pytest.mark.parametrize(
    "code",
    [
        "import getpass; from django.core.management import call_command; "
        f"getpass.getpass = lambda prompt: {NEW_PASSWORD!r}; call_command('changepassword', name)",
        "user = User.objects.get(username=name); user.is_active = False; user.save()",
        "session = Session.objects.get(pk=key); session.expire_date = now(); session.save()",
    ],
    ids=["changepassword", "suspended", "expired"],
)
def test_a_login_that_is_ended_from_the_command_line_loses_its_sockets(cluster, code):
    name, login = sign_up(cluster.url)
    with login.connect(Person(cluster.url).new_room()) as socket:
        shell(cluster, f"name, key = {name!r}, {login.cookies['sessionid']!r}; {code}")
        assert is_signed_out(socket)


def test_a_token_that_staff_let_expire_loses_its_sockets(cluster):
    ada = Person(cluster.url)
    with ada.connect(ada.new_room()) as socket:
        socket.until("key")
        shell(cluster, f"token = AuthToken.objects.get(user={ada.id}); token.expiry = now(); token.save()")
        assert is_signed_out(socket)
