import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from atlas.cli.main import commands
from atlas.group import read_group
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


@pytest.mark.parametrize(
    "command", re.findall(r"^atlas (.* -c sample-.*)$", page("workbench.md"), re.MULTILINE), ids=lambda line: line[:20]
)
def test_the_counting_examples_find_something(home, command):
    result = CliRunner().invoke(commands, [*shlex.split(command), "--json"], env={"ATLAS_HOME": str(home)})
    found = json.loads(result.stdout)
    assert found["lines"] if command.startswith("concordance") else found


def test_the_example_sign_in_file_loads(write):
    assert read_group(write("sign-in.toml", block("deployment.md", "toml"))).public_host == "atlas.example.org"


def test_every_link_between_pages_leads_to_a_heading():
    for path in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", path.read_text(encoding="utf-8")):
            target = path.parent / (file or path.name)
            assert target.exists(), (path.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], (path, anchor)
