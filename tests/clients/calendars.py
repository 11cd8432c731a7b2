"""Holds the busy times that Slotkeeper finds in seeded calendars to those that `recurring-ical-events` finds.

The first few go through Radicale, a real calendar server. To try others: calendars.py FIRST_SEED
"""

import json
import random
import subprocess
import sys
import tempfile
import threading
import zoneinfo
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import httpx2
import icalendar
import recurring_ical_events

from tests.clients.conversation import BUSINESS, Json, done, same
from tests.scripts.processes import SLOTKEEPER, free_port, server

Span = tuple[datetime, datetime]

zoneinfo.reset_tzpath([])  # The pinned tzdata, and not the host's.
CALENDARS, ON_RADICALE = 60, 6
ZONE = zoneinfo.ZoneInfo("Europe/Lisbon")
# They hold the spring's clock changes of both hemispheres.
FIRST, DAYS = date(2027, 2, 20), 70
ZONES = [
    "America/New_York",
    "Europe/London",
    "Australia/Sydney",
    "Asia/Kolkata",
    "W. Europe Standard Time",
    "Pacific Standard Time",
    "Customized Time Zone",
]
CUSTOMIZED = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16011028T030000
TZOFFSETFROM:+0300
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010311T020000
TZOFFSETFROM:+0200
TZOFFSETTO:+0300
RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""


def calendar(lines: list[str]) -> str:
    whole = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//test//EN", *CUSTOMIZED.split("\n"), *lines, "END:VCALENDAR"]
    return "".join(f"{line}\r\n" for line in whole)


def series(rng: random.Random, uid: str, zones: list[str]) -> list[str]:
    """An event that may repeat, with some occurrences left out, moved or cancelled."""
    form = rng.choice([f";TZID={it}:%Y%m%dT%H%M%S" for it in zones] + [":%Y%m%dT%H%M%SZ", ";VALUE=DATE:%Y%m%d"])
    is_date = "DATE" in form
    start = datetime.combine(FIRST, time(rng.randrange(4, 21), rng.choice([0, 30])))
    start += timedelta(days=rng.randrange(-400 if rng.random() < 0.3 else -10, 40))
    length = timedelta(days=rng.choice([1, 1, 2])) if is_date else timedelta(minutes=rng.choice([15, 60, 170]))

    def event(at: datetime, *more: str) -> list[str]:
        times = [f"DTSTART{at:{form}}", f"DTEND{at + length:{form}}"]
        return ["BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20270101T000000Z", *times, *more, "END:VEVENT"]

    day = start.strftime("%a")[:2].upper()
    rule = rng.choice([
        "",
        f"DAILY;INTERVAL={rng.randrange(3, 9)}",
        "WEEKLY",
        f"WEEKLY;INTERVAL=2;WKST={rng.choice(['SU', 'MO'])};BYDAY={','.join(sorted({day, 'SU', 'TH'}))}",
        "MONTHLY",
        f"MONTHLY;BYDAY={(start.day + 6) // 7}{day}",
        "YEARLY",
    ])  # fmt: skip
    if not rule:
        return event(start, rng.choice(["TRANSP:OPAQUE", "TRANSP:TRANSPARENT", "STATUS:CANCELLED"]))
    until = (start + timedelta(days=7 * rng.randrange(1, 70), hours=rng.randrange(-9, 9))).strftime("%Y%m%dT%H%M%SZ")
    end = rng.choice(["", f";COUNT={rng.randrange(1, 60)}", f";UNTIL={until[:8] if is_date else until}"])
    # Unless it is marked busy, one whole day that repeats yearly is taken for a birthday.
    own, others = [f"RRULE:FREQ={rule}{end}", "TRANSP:OPAQUE"], []
    found = recurring_ical_events.of(icalendar.Calendar.from_ical(calendar(event(start, *own))))
    starts = [datetime.combine(it.start, start.time()) for it in found.between(FIRST, timedelta(days=DAYS))]
    for at in rng.sample(starts, min(3, len(starts))):
        replaces = [f"RECURRENCE-ID{at:{form}}", f"SEQUENCE:{rng.randrange(3)}"]
        match rng.randrange(4):
            case 0:
                own.append(f"EXDATE{at:{form}}")
            case 1:
                others += event(at + timedelta(days=rng.randrange(-9, 9), minutes=0 if is_date else 5), *replaces)
            case 2:
                others += event(at, *replaces, "STATUS:CANCELLED")
            case _:
                own.append(f"RDATE{at + timedelta(days=1):{form}}")
    return event(start, *own) + others


def joined(spans: list[Span]) -> list[Span]:
    first, last = (datetime.combine(FIRST + timedelta(days=n), time(), ZONE) for n in (0, DAYS))
    result: list[Span] = []
    for start, end in sorted((max(a, first).astimezone(UTC), min(b, last).astimezone(UTC)) for a, b in spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(result[-1][1], end))
        elif start < end:
            result.append((start, end))
    return result


def expected(text: str) -> list[Span]:
    def instant(when: date) -> datetime:
        return when if isinstance(when, datetime) else datetime.combine(when, time(), ZONE)

    found = recurring_ical_events.of(icalendar.Calendar.from_ical(text))
    events = found.between(FIRST - timedelta(days=3), timedelta(days=DAYS + 6))
    busy = (it for it in events if it.get("TRANSP") != "TRANSPARENT" and it.get("STATUS") != "CANCELLED")
    return joined([(instant(it.start), instant(it.end)) for it in busy])


def main(folder: Path, seeds: range, http: httpx2.Client) -> None:
    command = [SLOTKEEPER, "--data", str(folder / "data"), "--now", "2027-02-15T09:00:00Z"]

    def staff(action: str, **fields: object) -> Json:
        payload = json.dumps({"action": action, **fields}).encode()
        return done(
            json.loads(subprocess.run([*command, "invoke"], input=payload, check=False, capture_output=True).stdout)
        )

    class Files(SimpleHTTPRequestHandler):
        def log_message(self, format: str, *args: object) -> None:
            pass

    people = [{"id": f"p{seed}", "name": f"P {seed}", "services": ["haircut"]} for seed in seeds]
    staff("apply", config=BUSINESS | {"time_zone": ZONE.key, "staff": people})
    key, wanted, port = staff("create_key", role="owner")["key"], {}, free_port()
    settings = [
        "--hosts",
        f"127.0.0.1:{port}",
        "--storage-filesystem-folder",
        str(folder / "dav"),
        "--auth-type",
        "none",
    ]
    (folder / "rights").write_text("[all]\nuser: .*\ncollection: .*\npermissions: RrWw\n")
    (folder / "dav" / "collection-root" / "ana").mkdir(parents=True)
    rights = ["--rights-type", "from_file", "--rights-file", str(folder / "rights"), "--logging-level", "error"]
    with (
        server([sys.executable, "-m", "radicale", "--config", "", *settings, *rights], port),
        HTTPServer(("127.0.0.1", 0), partial(Files, directory=str(folder))) as files,
    ):
        threading.Thread(target=files.serve_forever, daemon=True).start()
        for n, seed in enumerate(seeds):
            # Radicale takes only the zones that it can name.
            rng, zones = random.Random(seed), ZONES[:4] if n < ON_RADICALE else ZONES
            text = calendar([line for uid in range(6) for line in series(rng, str(uid), zones)])
            (folder / f"{seed}.ics").write_bytes(text.encode())
            url = f"http://127.0.0.1:{files.server_port}/{seed}.ics"
            if n < ON_RADICALE:
                url = f"http://127.0.0.1:{port}/ana/{seed}/"
                http.put(url, content=text, headers={"Content-Type": "text/calendar"}).raise_for_status()
            staff("add_calendar", staff=f"p{seed}", url=url)
            wanted[f"p{seed}"] = expected(text)

        found: dict[str, list[Span]] = {who: [] for who in wanted}
        port, headers = free_port(), {"Authorization": f"Bearer {key}"}
        with server([*command, "serve", "--port", str(port)], port):
            for n in range(DAYS):
                asked = {"name": "get_appointments_today", "arguments": {"date": str(FIRST + timedelta(days=n))}}
                request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": asked}
                reply = http.post(f"http://127.0.0.1:{port}/mcp", json=request, headers=headers).json()
                for it in reply["result"]["structuredContent"]["blocks"]:
                    start, end = (datetime.fromisoformat(it[name]) for name in ("startsAt", "endsAt"))
                    found[it["professionalId"]].append((start, end))
        files.shutdown()
    for who, spans in wanted.items():
        differences = sorted(f"{it[0]} to {it[1]}, {it in spans}" for it in set(joined(found[who])) ^ set(spans))
        assert not differences, f"{who}: {differences}\n{(folder / f'{who[1:]}.ics').read_text()}"
    same(sum(map(bool, wanted.values())) > CALENDARS * 0.9, True)
    print(f"{CALENDARS} calendars have the same {sum(map(len, wanted.values()))} busy times in both implementations.")


if __name__ == "__main__":
    first_seed = int(sys.argv[1]) if sys.argv[1:] else 0
    with tempfile.TemporaryDirectory() as scratch, httpx2.Client(trust_env=False, timeout=60) as client:
        main(Path(scratch), range(first_seed, first_seed + CALENDARS), client)
