"""What programs may rely on. `python -m tests.surface`, run against a release, prints that release's."""

import inspect
import json

import typer

import atlas
from atlas.cli.main import commands
from atlas.concordance import Concordance, ConcordanceLine, Tally
from atlas.evaluation import Evaluation
from atlas.notebook import Note, Notebook, Recall, Remembered
from atlas.retrieval import TermReport, WordingReport
from atlas.transcript import Conversation, Replay, Transcript, Verification
from atlas.upkeep import Backup, Finding

RECORDS = [
    *(atlas.Comparison, atlas.CorpusInfo, atlas.Fragment, atlas.Quote, atlas.Receipt, atlas.Statement, atlas.Turn),
    *(atlas.Withheld, Backup, Concordance, ConcordanceLine, Conversation, Evaluation, Finding, Note, Recall),
    *(Remembered, Replay, Tally, TermReport, Verification, WordingReport),
]


def surface():
    """Each name, with its arguments, flags or keys. An argument that has a position is listed with it."""
    found = {"atlas": list(atlas.__all__)}
    for owner in (atlas.Atlas, Notebook, Transcript):
        for name, member in inspect.getmembers(owner):
            if name == "__init__" or not name.startswith("_"):
                found[f"{owner.__name__}.{name}"] = _arguments(member) if inspect.isfunction(member) else []
    for record in RECORDS:
        found[record.__name__] = [*record.model_fields, *record.model_computed_fields]
    return found | dict(_commands("atlas", typer.main.get_command(commands)))


def _arguments(function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    return [one.name if one.kind == one.KEYWORD_ONLY else f"{n} {one.name}" for n, one in enumerate(parameters)]


def _commands(path, command):
    for name, inner in getattr(command, "commands", {}).items():
        yield f"{path} {name}", [flag for one in inner.params for flag in [*one.opts, *one.secondary_opts]]
        yield from _commands(f"{path} {name}", inner)


if __name__ == "__main__":
    print("{\n" + ",\n".join(f"  {json.dumps(name)}: {json.dumps(own)}" for name, own in surface().items()) + "\n}")
