"""Scores real turns on each book with weights that were fitted without it, beside plain BM25."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean

from atlas.evaluation import evaluate
from atlas.evaluation.labels import label, refs_of
from atlas.library import Edition, Scope
from atlas.library.bm25 import match
from atlas.retrieval import Retriever, search
from atlas.retrieval.searcher import highest
from benchmarks.fitting.sets import SIBLINGS, Books, Example, book_of
from ingest.language import content_words, language_of
from ingest.progress import ignore

_ANSWERABLE = ("first", "shown", "wrongly_silent", "firm", "first_when_firm", "marked_when_shown")
_UNANSWERABLE = ("unanswerable_answered", "unanswerable_firm")
_SHOWN, _SUBJECT_DEPTH = 6, 60

# For each book, a retriever whose weights have not seen it.
LeftOut = Mapping[str, Retriever]


def report(examples: Sequence[Example], books: Books, left_out: LeftOut) -> None:
    parts: dict[str, list[Example]] = defaultdict(list)
    for one in examples:
        if book_of(one.edition.info.name) in left_out and one.part != "everyday-on":
            parts[one.part].append(one)
    subjects = {part: parts.pop(part) for part in list(parts) if part.startswith("subjects")}
    answerable = {part: own for part, own in parts.items() if any(one.question.grades for one in own)}
    _heading("Questions", "Count", *_ANSWERABLE, *_UNANSWERABLE, "BM25 first", "BM25 shown")
    for part, own in answerable.items():
        ranks = [_right(one, _by_bm25(one, _SHOWN)) for one in own if one.question.grades]
        baseline = [mean(any(right[:depth]) for right in ranks) for depth in (1, _SHOWN)]
        _row(part, len(ranks), *_turns(own, left_out, _ANSWERABLE + _UNANSWERABLE), *baseline)
        if part.startswith("students"):
            both = [books[name] for name in SIBLINGS]
            _row(f"{part}, both books", len(ranks), *_turns(own, left_out, _ANSWERABLE + _UNANSWERABLE, both))
    _heading("Questions about something else", "Count", *_UNANSWERABLE)
    for part in sorted(parts.keys() - answerable.keys()):
        _row(part, len(parts[part]), *_turns(parts[part], left_out, _UNANSWERABLE))
    _heading("Subjects", "Count", "wrongly_silent", f"Found in {_SUBJECT_DEPTH}", "BM25")
    for part, own in subjects.items():
        found = [
            mean(_found(one, _by_atlas(one, left_out)) for one in own),
            mean(_found(one, _by_bm25(one, _SUBJECT_DEPTH)) for one in own),
        ]
        _row(part, len(own), *_turns(own, left_out, ["wrongly_silent"]), *found)


def _turns(
    examples: Sequence[Example], left_out: LeftOut, metrics: Sequence[str], beside: Sequence[Edition] = ()
) -> Iterator[float | None]:
    tables = [
        evaluate(asked, retriever, ignore, beside).turns["all"]
        for book, retriever in left_out.items()
        if (asked := [(one.edition, one.question) for one in examples if book_of(one.edition.info.name) == book])
    ]
    for metric in metrics:
        found = [table[metric] for table in tables if metric in table]
        yield sum(one.value * one.questions for one in found) / sum(one.questions for one in found) if found else None


def _by_bm25(example: Example, count: int) -> list[list[str]]:
    """The references of each passage that the question's own words find."""
    edition, text = example.edition, " ".join(example.question.window.questions)
    postings = list(map(edition.keywords.postings, content_words(text, language_of(text))))
    numbers = highest(match(postings, edition.info.passages).scores, count)
    return [refs_of(passage, edition) for passage in edition.texts.numbered(numbers)]


def _by_atlas(example: Example, left_out: LeftOut) -> list[list[str]]:
    rankings = left_out[book_of(example.edition.info.name)].retrieve(example.question.window, [Scope(example.edition)])
    return [fragment.refs for fragment in search(rankings, _SUBJECT_DEPTH)]


def _right(example: Example, passages: list[list[str]]) -> list[bool]:
    grades = example.question.grades
    return [any(label(ref, grades) in grades for ref in refs) for refs in passages]


def _found(example: Example, passages: list[list[str]]) -> float:
    """The share of the subject's surest references that are among the first that were found."""
    surest = {ref for ref, grade in example.question.grades.items() if grade > 1}
    return len(surest.intersection([ref for refs in passages for ref in refs][:_SUBJECT_DEPTH])) / len(surest)


def _heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def _row(name: str, count: int, *values: float | None) -> None:
    print(f"| {name} | {count} | {' | '.join('' if one is None else f'{one:.3f}' for one in values)} |", flush=True)
