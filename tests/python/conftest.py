"""These tests use the installed wheel, each in an empty folder."""

import json
import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def runner():
    def run(*words):
        command = [Path(sysconfig.get_path("scripts"), "runner"), *map(str, words)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    return run


@pytest.fixture
def printed(runner):
    """A command's JSON."""
    return lambda *words: json.loads(runner(*words, "--json").stdout)
