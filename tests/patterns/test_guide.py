"""The API guide's examples, run as they stand."""

import os
import re
import subprocess
from pathlib import Path

from tests.support.services import program

DOCS = Path(__file__).parents[2] / "docs"


def test_the_curl_examples_work(server, tmp_path):
    program("jq")
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL)
    script = "".join(blocks).replace("http://127.0.0.1:8000", server.url)
    strict = f'set -e -o pipefail; curl() {{ {program("curl")} --fail-with-body "$@"; }}\n'
    environment = {"PATH": os.environ["PATH"]}
    done = subprocess.run(
        ["bash", "-c", strict + script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert '"apgcode":"xq4_153"' in done.stdout
    assert '"state":"cancelled"' in done.stdout
    assert (tmp_path / "glider.gif").read_bytes().startswith(b"GIF89a")
