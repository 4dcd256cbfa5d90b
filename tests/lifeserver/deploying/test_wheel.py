"""The wheel, built from what Docker would be sent and installed outside the checkout.

It borrows this environment's dependencies and compiled kernels.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support.clients import Person
from tests.support.deployment import STARTUP_SECONDS, Deployment
from tests.support.probes import ROOT, fetch
from tests.support.samples import GLIDER
from tests.support.services import eventually

PACKAGES = ("common", "engine", "frontend", "jobs", "lifeserver", "patterns", "play", "rooms")


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    """The checkout as .dockerignore leaves it."""
    folder = tmp_path_factory.mktemp("context")
    first, *kept, last = (ROOT / ".dockerignore").read_text().split()
    assert (first, {line[0] for line in kept}, last) == ("*", {"!"}, "**/__pycache__"), "teach this fixture the rest"
    for source in (ROOT / line[1:] for line in kept):
        if source.is_dir():
            shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(source, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory, sent):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=sent, check=True)
    return next(folder.glob("*.whl"))


def test_the_image_is_sent_each_file_that_its_build_names(sent):
    names = re.findall(r"/source/(\S+)", (ROOT / "Dockerfile").read_text())
    assert names
    assert [name for name in names if not (sent / name).exists()] == []


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(wheel):
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.is_file())
    expected = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


def test_the_installed_command_serves_pages_static_files_presets_and_rooms(wheel, server, tmp_path):
    target, log = tmp_path / "installed", tmp_path / "log"
    install = ["pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile", "--target", target, wheel]
    subprocess.run([sys.executable, "-m", *install], check=True)
    for source in (ROOT / "engine").rglob("*.py"):  # `server` has compiled; the cache goes by a source's time
        shutil.copystat(source, target / source.relative_to(ROOT))
    for cache in (ROOT / "engine").rglob("__pycache__"):
        shutil.copytree(cache, target / cache.relative_to(ROOT), ignore=shutil.ignore_patterns("*.pyc"))
    # Without `site`, the .pth file that points to the checkout is not read.
    path = os.pathsep.join([str(target), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", target / "bin" / "lifeserver", "serve", "--port", "0"]
    with log.open("w") as output:
        environment = Deployment(tmp_path, PYTHONPATH=path).environment
        process = subprocess.Popen(command, env=environment, cwd=tmp_path, stdout=output, stderr=output)
    try:
        eventually(lambda: "Lifeserver is at" in log.read_text() or process.poll(), STARTUP_SECONDS)
        assert process.poll() is None, log.read_text()
        ada = Person(url := re.search(r"Lifeserver is at (\S+)/", log.read_text())[1])
        room = ada.new_room()
        assert ada.do(room, "stamp", rle=GLIDER)["population"] == 5
        assert ada.http.get("patterns/", params={"preset": True}).json()["results"]
        pages = [fetch(url + page).raise_for_status().text for page in ("/", f"/r/{room}", "/api/v1/docs/")]
        static = set(re.findall(r'"(/static/[^"#]+\.\w+)', "".join(pages)))
        assert len(static) > 10
        assert {fetch(url + path).status_code for path in static} == {200}
    finally:
        process.terminate()
        process.wait(15)
