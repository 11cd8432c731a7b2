"""The official Python client signs in to `slotkeeper serve` through a real browser, by both kinds of registration."""

import asyncio
import json
import ssl
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
from mcp import Client
from mcp.client.oauth import BrowserAuth, ServerSettings
from mcp.client.streamable_http import streamable_http_client

from tests.clients.conversation import Json, call, done, same
from tests.scripts.processes import ROOT, SLOTKEEPER, free_port, server, without_aws

PERSON = (str(ROOT / "node_modules/.bin/node"), str(ROOT / "tests/browser/person.js"))


async def sign_in_and_call(url: str, invitation: str, redirect: str, document: str | None) -> Json:
    browsers = []

    async def open_url(asked: str) -> None:
        browsers.append(await asyncio.create_subprocess_exec(*PERSON, "allow", invitation, asked))

    settings = {url: ServerSettings(redirect_uri=redirect, allow_fixed_redirect_uri=True)} if document else None
    auth = BrowserAuth("Registered", server_settings=settings, client_metadata_url=document, open_url=open_url)
    async with (
        asyncio.timeout(120),
        httpx2.AsyncClient(auth=auth, timeout=120, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        reply = done(await call(client, "get_appointments_today"))
    same([await it.wait() for it in browsers], [0])
    return reply


@contextmanager
def published(folder: str, redirect: str) -> Iterator[str]:
    """Gives the address of a client's metadata document, whose certificate is left in `folder`."""
    about = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    words = f"openssl req -x509 -newkey rsa:2048 -nodes {about} -keyout key.pem -out cert.pem"
    subprocess.run(words.split(), cwd=folder, check=True, capture_output=True)

    class Document(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = json.dumps({"client_id": url, "client_name": "Published", "redirect_uris": [redirect]}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(f"{folder}/cert.pem", f"{folder}/key.pem")
    with HTTPServer(("127.0.0.1", 0), Document) as host:
        host.socket, url = (
            tls.wrap_socket(host.socket, server_side=True),
            f"https://127.0.0.1:{host.server_port}/c.json",
        )
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield url
        host.shutdown()


def main() -> None:
    port, redirect = free_port(), f"http://127.0.0.1:{free_port()}/callback"
    with tempfile.TemporaryDirectory() as folder, published(folder, redirect) as document:

        def staff(*words: str) -> Json:
            return done(json.loads(subprocess.check_output([SLOTKEEPER, "--data", folder, "--json", *words])))

        staff("apply", str(ROOT / "infra/cli/samples/salon.toml"))
        serve = [SLOTKEEPER, "--data", folder, "serve", "--port", str(port)]
        with server(serve, port, without_aws(SSL_CERT_FILE=f"{folder}/cert.pem")):
            for kind in (None, document):
                invitation = f"http://127.0.0.1:{port}" + staff("invite", "Ana", "--role", "owner")["path"]
                asyncio.run(sign_in_and_call(f"http://127.0.0.1:{port}/mcp/aurora/signin", invitation, redirect, kind))
        names = sorted(it["name"] for person in staff("people")["people"] for it in person["assistants"])
        same(names, ["Published (127.0.0.1)", "Registered (127.0.0.1)"])
    print("The Python client goes from an invitation to a call, by registering and by a metadata document.")


if __name__ == "__main__":
    main()
