"""Installs the command from the workspace's packages and from a git URL, and opens its pages outside the checkout.

It compiles the command twice, so it is run before a release and not by CI. It installs what has been committed.
"""

import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

import httpx2

from tests.scripts.processes import ROOT, TARGET, free_port, server


def cargo(*words: str, folder: Path = ROOT) -> None:
    # Unoptimised, and the same for both, so that they share what they compile.
    quickly = {"CARGO_TARGET_DIR": str(TARGET / "installs"), "CARGO_PROFILE_DEV_DEBUG": "false"}
    subprocess.run(["cargo", *words], cwd=folder, env=os.environ | quickly, check=True)


def from_packages(folder: Path) -> None:
    cargo("package", "--workspace", "--no-verify", "--locked")
    patches = []
    for package in (TARGET / "installs" / "package").glob("*.crate"):
        with tarfile.open(package) as archive:
            archive.extractall(folder, filter="data")
        # In place of a registry.
        patches += ["--config", f"patch.crates-io.{package.stem.rpartition('-')[0]}.path='{folder / package.stem}'"]
    (command,) = folder.glob("slotkeeper-[0-9]*")
    cargo("install", "--debug", "--root", str(folder), "--path", str(command), *patches, folder=folder)


def from_git(folder: Path) -> None:
    cargo("install", "--debug", "--root", str(folder), "--locked", "--git", ROOT.as_uri(), "slotkeeper", folder=folder)


def serves_its_pages(folder: Path) -> None:
    command = ["env", "--chdir", str(folder), str(folder / "bin" / "slotkeeper"), "--data", "data"]
    for name, path, words in (
        ("serve", "desk/", "Find a time"),
        ("desk", "", "Find a time"),
        ("demo", "", "A prompt injection"),
    ):
        port = free_port()
        with server([*command, name, "--port", str(port)], port), httpx2.Client(trust_env=False, timeout=60) as http:
            assert words in http.get(f"http://127.0.0.1:{port}/{path}").text, name
            assert "<svg" in http.get(f"http://127.0.0.1:{port}/{path}icon.svg").text, name


if __name__ == "__main__":
    for install in (from_packages, from_git):
        with tempfile.TemporaryDirectory() as name:
            install(Path(name))
            serves_its_pages(Path(name))
            print(f"It installs {install.__name__.replace('_', ' ')}, and serves its pages.")
