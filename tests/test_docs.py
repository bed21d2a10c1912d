import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from atlas.cli.main import commands
from corpora import read_manifest

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def block(name, language):
    return re.search(f"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


@pytest.mark.parametrize(
    "example",
    re.findall(r"^`atlas (ask [^`]*)`(.*?)(?=^`atlas |^## )", page("modes.md"), re.DOTALL | re.MULTILINE),
    ids=lambda example: example[0].split()[-1],
)
def test_the_example_of_each_mode_is_what_the_command_prints(home, example):
    command, excerpt = example
    result = CliRunner().invoke(commands, shlex.split(command), env={"ATLAS_HOME": str(home)})
    assert result.exit_code == 0
    for line in re.findall(r"^> (?:Altered: )?(.+?)(?: \(¶.*\))?$", excerpt, re.MULTILINE):
        assert line in result.stdout
    for ref in re.findall(r"¶\d+", excerpt):
        assert ref in result.stdout


def test_the_example_mode_and_manifest_load(atlas, write):
    (atlas.home / "modes").mkdir()
    (atlas.home / "modes" / "gloss.toml").write_text(block("modes.md", "toml"), encoding="utf-8")
    assert atlas.mode("gloss").retrieval.fragments == 4
    pattern = read_manifest(write("corpus.toml", block("corpora.md", "toml"))).reference_pattern
    assert pattern.match("1:0.1 (21.1) El Padre")[1] == "1:0.1"


def test_the_python_example_runs(home, monkeypatch, capsys):
    monkeypatch.setenv("ATLAS_HOME", str(home))
    exec(block("reference.md", "python"), {})
    assert "perdón" in capsys.readouterr().out
