"""Holds the requests that `serve` makes of Twilio to those that Twilio's own library makes for the same messages."""

import json
import re
import subprocess
import tempfile

from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from tests.clients.conversation import BUSINESS, PHONE, Json, done, same
from tests.clients.twilio_stand_in import ACCOUNT, TOKEN, stand_in
from tests.scripts.processes import SLOTKEEPER, free_port, server, without_aws

KINDS = ["booked", "awaiting", "accepted", "declined", "moved", "cancelled", "request_declined", "reminder", "opening"]
TEMPLATES = {kind: f"HX{n:032}" for n, kind in enumerate(KINDS)}
NUMBER, SERVICE, NAME = "+551135550100", "MG" + "1" * 32, "Aurora & Filhas + 100%"


def main(folder: str) -> None:
    def run(*words: str, stdin: str = "") -> Json:
        command = [SLOTKEEPER, "--data", folder, "--now", "2027-01-11T12:00:00-03:00", "--json", *words]
        env = without_aws(TWILIO_AUTH_TOKEN=TOKEN)
        output = subprocess.run(command, input=stdin, env=env, check=True, capture_output=True, text=True).stdout
        assert TOKEN not in output
        return done(json.loads(output))

    run("invoke", stdin=json.dumps({"action": "apply", "config": BUSINESS | {"name": NAME, "language": "pt"}}))
    port = free_port()
    serve = [SLOTKEEPER, "--data", folder, "--now", "2027-01-11T12:00:00-03:00", "serve", "--port", str(port)]
    with stand_in() as (url, requests), server(serve, port) as log:
        http = TwilioHttpClient()
        http.session.trust_env = False
        library = Client(ACCOUNT, TOKEN, http_client=http)
        library.api.base_url = url

        for hour, sender in zip((10, 11, 12), (NUMBER, SERVICE, f"whatsapp:{NUMBER}"), strict=True):
            templates = [f"--template={kind}={it}" for kind, it in TEMPLATES.items() if "whatsapp" in sender]
            texts = run("add-texts", ACCOUNT, sender, "--api-url", url, *templates)["webhook_id"]
            run("test-webhook", texts)
            ours = requests.get(timeout=30)
            library.api.accounts(ACCOUNT).fetch()
            same(ours, requests.get_nowait())

            run("book", "haircut", "2027-01-20", f"{hour}:00", "--name", "Carla Dias", "--phone", PHONE)
            ours = requests.get(timeout=30)
            (link,) = re.findall(rf"http://127.0.0.1:{port}/b/aurora-\w+", str(ours.form))
            values = [NAME, "Haircut", "Ana Lima", "qua., 20 de jan.", f"{hour}:00", link, "-"]
            body = "{}: seu horário está marcado. {} com {}, {}, {}. {}".format(*values)
            if templates:
                variables = {str(n): it for n, it in enumerate(values, 1)}
                filled = json.dumps(variables, ensure_ascii=False, separators=(",", ":"))
                to = f"whatsapp:{PHONE}"
                library.messages.create(to=to, from_=sender, content_sid=TEMPLATES["booked"], content_variables=filled)
            elif sender == SERVICE:
                library.messages.create(to=PHONE, messaging_service_sid=sender, body=body)
            else:
                library.messages.create(to=PHONE, from_=sender, body=body)
            same(ours, requests.get_nowait())
            run("remove-webhook", texts)
        assert not any(it in log.read_text() for it in (TOKEN, link)), log.read_text()
    print("From a number, a messaging service and WhatsApp, the requests are those of Twilio's library.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
