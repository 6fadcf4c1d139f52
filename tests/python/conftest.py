"""The fixtures: a scratch folder, the programs, and a Python of one's own."""

import json
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs one of the programs, and gives its lines of JSON."""

    def run(line):
        text = subprocess.check_output([*line.split(), "--json", "-q"])
        return [json.loads(row) for row in text.splitlines()]

    return run


@pytest.fixture
def python():
    """Runs a program in a Python of its own, and gives what it prints."""

    def run(code):
        arguments = [sys.executable, "-B", "-c", code]
        done = subprocess.run(arguments, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
