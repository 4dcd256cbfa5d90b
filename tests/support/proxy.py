"""Real nginx, with the manual's site file, in front of a deployment."""

import re
import ssl
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support.deployment import Deployment
from tests.support.probes import ROOT
from tests.support.services import accepts_connections, eventually, free_port, program

SITE = (ROOT / "docs" / "nginx.conf").read_text()
LIMITS = "\n".join(re.findall(r"^#     (.*)", SITE, re.MULTILINE))  # what it says to put in nginx's main file
MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    access_log off;
    include site.conf;
}
"""
CERTIFICATE = "req -x509 -nodes -newkey rsa:2048 -subj /CN=localhost -addext subjectAltName=DNS:localhost"


@contextmanager
def behind_nginx(folder, **settings):
    """A deployment, with its `public` address, the `tls` context that trusts it, and the process of its `proxy`."""
    nginx, port = program("nginx", "/usr/sbin"), free_port()
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run([program("openssl"), *CERTIFICATE.split(), *files], cwd=folder, check=True, capture_output=True)
    public = f"https://localhost:{port}"
    with Deployment(folder, LIFESERVER_PUBLIC_URL=public, **settings) as deployment:
        text = SITE
        for old, new in {
            "/etc/letsencrypt/live/life.example.org": str(folder),
            "/var/cache": str(folder),
            "life.example.org": "localhost",
            "127.0.0.1:8000": urlsplit(deployment.url).netloc,
            "listen 443": f"listen 127.0.0.1:{port}",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
        }.items():
            text = text.replace(old, new)
        (folder / "site.conf").write_text(text)
        (folder / "nginx.conf").write_text(LIMITS + MAIN)
        with subprocess.Popen([nginx, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as proxy:
            try:
                eventually(lambda: accepts_connections(port))
                deployment.public, deployment.proxy = public, proxy
                deployment.tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
                yield deployment
            finally:
                proxy.terminate()
