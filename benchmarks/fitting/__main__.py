"""`python -m benchmarks.fitting DATA` writes the weights, and prints each set's scores with that set left out.

The indexes and the models' outputs are kept in `.fitting`, or in the folder given after DATA.
"""

import sys
from dataclasses import replace
from pathlib import Path

from atlas import Atlas
from atlas.api.home import ignore
from atlas.evaluation import evaluate
from atlas.retrieval import Retriever, weights
from benchmarks.fitting.fit import Material, fit, measure_all
from benchmarks.fitting.memo import RememberingEncoders
from benchmarks.fitting.renderings import fit_renders, renderings, report_renders
from benchmarks.fitting.sets import Example, labelled_examples

_ORDER_METRICS = ("ndcg@10", "follow_up_ndcg@10", "hit@5")


def scores(examples: list[Example], retriever: Retriever, *, planned: bool = False) -> str:
    asked = [(one.edition, one.question if planned else replace(one.question, plan=None)) for one in examples]
    result = evaluate(asked, retriever, ignore)
    order = {name: found for name, found in result.rows["default"].items() if name in _ORDER_METRICS}
    return ", ".join(f"{name} {found.value:.3f}" for name, found in (result.turns["all"] | order).items())


def report(examples: list[Example], material: Material, encoders: RememberingEncoders) -> None:
    print("| Set | Questions | Left out of the fit |\n|---|---|---|")
    for source in dict.fromkeys(one.source for one in examples if one.source != "everyday"):
        retriever = Retriever(encoders, fit(material, lambda one: one.source != source, lambda _: True))  # noqa: B023
        for part in dict.fromkeys(one.part for one in examples if one.source == source):
            own = [one for one in examples if one.part == part]
            print(f"| {part} | {len(own)} | {scores(own, retriever)} |", flush=True)
    # Only the students' questions have plans, so each book's are scored with that book's left out.
    for book in dict.fromkeys(one.edition for one in examples if one.question.plan):
        others = fit(material, lambda one: one.edition is not book, lambda one: one.edition is not book)  # noqa: B023
        own = [one for one in examples if one.part == "students-es" and one.edition is book]
        found = scores(own, Retriever(encoders, others), planned=True)
        print(f"| students-es, {book.info.name}, with plans | {len(own)} | {found} |", flush=True)


def main(data: Path, work: Path) -> None:
    work.mkdir(exist_ok=True)
    encoders = RememberingEncoders.at(work / "memo.sqlite")
    examples = labelled_examples(Atlas(work), data, encoders)
    material = measure_all(examples, encoders)
    fitted = fit(material, lambda _: True, lambda _: True)
    verses = renderings(Atlas(work), data, Retriever(encoders, fitted))
    fitted = fitted.model_copy(update={"renders": fit_renders(verses)})
    Path(weights.__file__).with_name(weights.FILE_NAME).write_text(fitted.model_dump_json(indent=2) + "\n", "utf-8")
    report(examples, material, encoders)
    report_renders(verses)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else ".fitting"))
