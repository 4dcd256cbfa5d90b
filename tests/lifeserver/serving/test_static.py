from tests.support.probes import ROOT, fetch

PATH = "/static/shared/api.js"


def test_a_file_is_served_as_it_is_and_then_only_confirmed(server):
    first = fetch(server.url + PATH)
    assert first.content == (ROOT / f"frontend{PATH}").read_bytes()
    assert first.headers["Content-Type"].startswith("text/javascript")
    assert first.headers["X-Content-Type-Options"] == "nosniff"
    assert "max-age=0" in first.headers["Cache-Control"]  # or an upgrade could mix old modules with new
    again = fetch(server.url + PATH, headers={"If-None-Match": first.headers["ETag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert fetch(server.url + PATH, headers={"If-None-Match": '"older"'}).content == first.content


def test_the_apps_files_are_served_too_and_nothing_else(server):
    assert fetch(f"{server.url}/static/admin/css/base.css").status_code == 200
    assert fetch(f"{server.url}/static/%2e%2e/templates/base.html").status_code == 404
