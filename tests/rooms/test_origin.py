from tests.support.clients import Person
from tests.support.samples import GLIDER


def test_a_room_remembers_its_pattern_and_tells_only_those_who_may_know_it(server):
    ada, bob, cy = (Person(server.url) for _ in range(3))
    pattern = ada.http.post("patterns/", json={"source": GLIDER, "name": "Draft"}).json()["slug"]
    room, draft = bob.new_room(pattern=pattern), {"slug": pattern, "name": "Draft"}

    def origins(slug=room):
        return [person.http.get(f"rooms/{slug}/").json()["origin"] for person in (ada, bob, cy)]

    assert origins() == [draft, draft, None]
    assert [person.http.post(f"rooms/{room}/fork/").json()["origin"] for person in (bob, cy)] == [draft, None]
    assert origins(bob.new_room(pattern="glider")) == [{"slug": "glider", "name": "Glider"}] * 3
    ada.http.patch(f"patterns/{pattern}/", json={"visibility": "private"})
    assert origins() == [draft, None, None]
    ada.http.delete(f"patterns/{pattern}/")
    assert origins() == [None] * 3
