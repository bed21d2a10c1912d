"""Marks a statement that its own citations seem not to bear out, and withholds one that they contradict."""

import re
from collections.abc import Sequence
from functools import cached_property

from text_to_num import alpha2digit

from atlas.answering.controls import Controls
from atlas.answering.entailment import Entailment
from atlas.answering.quotation_marks import quoted_spans
from atlas.answering.statements import Statement, Withheld
from atlas.encoders import Checker, Encoders, Reranker
from atlas.errors import AtlasError
from atlas.jobs import Job
from atlas.messages import Localized, say
from atlas.model import POLL_SECONDS
from ingest import Progress
from ingest.language import language_of

# On the reranker's scale. A faithful paraphrase is nearly always above zero, and a fair inference may be as low as -3.
UNRELATED_BELOW = -4.0
# These need not follow from their citations, so they must at least be about them.
_NOT_ENTAILED = {"theme", "inference", "difference"}

_LANGUAGE_DOUBT = 2.0  # On the Zipf scale.
_NUMBER_LANGUAGES = {"en": 0.0, "es": 0.0}
_NUMBER = re.compile(r"\d+(?:[., ]\d{3}(?!\d))*(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"[., ](?=\d{3}(?!\d))")


class SupportCheck:
    """One turn's. `names` are what its books are called, and `language` is the question's.

    `notices` says if the statements went unchecked.
    """

    def __init__(
        self, encoders: Encoders, controls: Controls, names: Sequence[str] = (), question: str = "", language: str = ""
    ) -> None:
        self._encoders, self._controls, self._names = encoders, controls, names
        self._question, self._language = question, language
        self.notices: list[Localized] = []

    def judge(self, line: str, statement: Statement) -> Statement | Withheld:
        if statement.operation == "quote":
            return statement
        by_corpus: dict[str, list[str]] = {}
        for quote in statement.quotes:
            by_corpus.setdefault(quote.corpus, []).append(quote.text)
        entailment, premises = self._entailment, list(map(" ".join, by_corpus.values()))
        fault = entailment.fault(statement.operation, statement.text, premises) if entailment else None
        if fault == "contradicted":
            return Withheld(line=line, operation=statement.operation, rule=fault, explanation=say(f"withheld.{fault}"))
        doubts = [say(f"doubt.{fault}")] if fault else []
        if (statement.operation in _NOT_ENTAILED or not entailment) and _is_unrelated(
            statement, self._encoders.reranker()
        ):
            doubts = [say("doubt.unrelated")]
        # A line that contradicts a claim may well repeat the claim's number.
        if statement.operation != "contradicts" and (missing := _missing_numbers(statement)):
            doubts.append(say("doubt.numbers", numbers=", ".join(missing)))
        if self._language and not is_in(self._language, statement):
            doubts.append(say("doubt.language"))
        return statement.model_copy(update={"doubts": doubts})

    @cached_property
    def _entailment(self) -> Entailment | None:
        """The first use downloads the model. That is a job, so that the turn can still be stopped."""
        loading = Job(self._load, self._controls.progress)
        try:
            while not loading.has_ended(within=POLL_SECONDS):
                if self._controls.stop.is_set():
                    raise AtlasError(say("failure.stopped_early"))
            return Entailment(loading.result(), self._encoders.reranker(), self._names, self._question)
        except AtlasError as error:
            self.notices.append(say("notice.unchecked", cause=error.localized))
            return None

    def _load(self, progress: Progress) -> Checker:
        Checker.prepare(progress)
        return self._encoders.checker()


def is_in(language: str, statement: Statement) -> bool:
    """What it quotes is in the book's language. A few words that might be in either get the benefit of the doubt."""
    text = statement.text
    for span in reversed(quoted_spans(text)):
        text = text[: span.start] + text[span.end :]
    return language_of(text, {"en": 0.0, "es": 0.0, language: _LANGUAGE_DOUBT}) == language


def _is_unrelated(statement: Statement, reranker: Reranker) -> bool:
    """To the citations taken together, and to each alone."""
    cited = [quote.text for quote in statement.quotes]
    return bool(reranker.score(statement.text, list(dict.fromkeys([" ".join(cited), *cited]))).max() < UNRELATED_BELOW)


def _missing_numbers(statement: Statement) -> list[str]:
    """A statement may name the place that it cites, and "one" is mostly an article or a pronoun."""
    text = statement.text
    for quote in statement.quotes:
        text = text.replace(quote.ref, "")
    cited = " ".join(quote.text for quote in statement.quotes)
    return sorted(_numbers(text, spelled_from=1.5) - _numbers(cited, spelled_from=0))


def _numbers(text: str, spelled_from: float) -> set[str]:
    """`siete`, `seven` and `7` are one number; so are `1.000` and `1,000`."""
    digits = alpha2digit(text, language_of(text, _NUMBER_LANGUAGES), spelled_from)
    return {_THOUSANDS.sub("", number).replace(",", ".") for number in _NUMBER.findall(digits)}
