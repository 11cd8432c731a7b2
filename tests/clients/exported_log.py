"""Shows that check_log.py accepts a real exported log, and rejects one that was tampered with."""

import subprocess
import sys
import tempfile

from tests.scripts.processes import ROOT, SLOTKEEPER


def main(folder: str) -> None:
    def run(*words: str) -> bytes:
        return subprocess.check_output([SLOTKEEPER, "--data", folder, "--by", "Zoë", *words], cwd=ROOT)

    def check(lines: list[bytes]) -> str:
        command = [sys.executable, str(ROOT / "tests/scripts/check_log.py"), f"{folder}/checkpoints/aurora.json"]
        return subprocess.run(command, check=False, input=b"".join(lines), capture_output=True).stdout.decode().strip()

    run("apply", "infra/cli/samples/salon.toml")
    run("import", "infra/cli/samples/diary.csv")
    run("checkpoint")
    lines = run("audit", "--raw").splitlines(keepends=True)

    def without(seq: int) -> list[bytes]:
        return [line for line in lines if f'"chain":"changes","seq":{seq},'.encode() not in line]

    assert check(lines) == "The log is whole."
    assert check([line.replace(b"1250.50", b"250.50") for line in lines]) == "changes 4 does not follow from 3"
    assert check(without(2)) == "changes 2 is missing"
    assert check(without(6)) == "changes 6 is not as in the checkpoint"
    print("An independent script accepts the exported log, and finds an edit, a gap and a cut tail.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        main(data)
