import sys

import pytest
from typer.testing import CliRunner

from bot import cli
from bot.version import VERSION
from engine.extras import how_to_add


def test_the_version_needs_no_command():
    result = CliRunner().invoke(cli.app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"Bubkiss {VERSION}\n")


@pytest.mark.parametrize(
    ("receipt", "command"),
    [
        (
            "uv-receipt.toml",
            'uv tool install --reinstall -c constraints.txt ".[postgres,demo,web]"',
        ),
        ("pipx_metadata.json", 'pipx install --force ".[postgres,demo,web]"'),
        ("pyvenv.cfg", '-m pip install ".[web]"'),
    ],
)
def test_an_extra_is_added_by_whatever_installed_bubkiss(tmp_path, monkeypatch, receipt, command):
    (tmp_path / receipt).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert command in how_to_add("web")
