"""Takes the question proper out of what a person writes around it: greetings, a story, "where does it say"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from atlas.retrieval.questions.grammar import find, grammar_of, plain, without
from ingest import sentences
from ingest.language import content_words, words

QUOTED = re.compile(r'["“«]([^"”»]*\w[^"”»]*)["”»]')
_LONGEST_TOPIC = 3


@dataclass(frozen=True, slots=True)
class Parted:
    """`story` is what was told beside the question, and may be empty."""

    question: str
    story: str


class Framing:
    """`names` are the corpus's own."""

    def __init__(self, language: str, names: Sequence[str]) -> None:
        self._language = language
        self._frames = grammar_of(language).frames
        named = "|".join(re.escape(plain(name)) for name in sorted(names, key=len, reverse=True))
        self._book = self._frames.book.replace("{names}", rf"(?:{named})(?!\w)")

    def part(self, text: str) -> Parted:
        clauses = [clause for clause in map(self._without_courtesy, self._clauses(text)) if words(clause)]
        asked = [clause for clause in clauses if "?" in _unquoted(clause) or clause.startswith("¿")]
        told = [clause for clause in clauses if clause not in asked]
        if not any(content_words(self.unwrapped(clause), self._language) for clause in asked):
            for index, clause in enumerate(told):
                if request := find(self._frames.request, clause):
                    asked.insert(0, clause[request.end() :].strip(" :"))
                    told[index] = clause[: request.start()]
        if not any(map(words, asked)):
            return Parted(" ".join(clauses) or text, "")
        return Parted(" ".join(asked), " ".join(filter(words, told)))

    def asks_for_the_book(self, question: str) -> bool:
        return bool(find(rf"^\W*(?:{self._naming(self._frames.asks_for_the_book)})\W*$", question))

    def unwrapped(self, text: str) -> str:
        """Without "according to the book" and the like, and punctuated as the models expect."""
        parts = (self._unwrapped(text[span.start : span.end]) for span in sentences(text))
        return " ".join(filter(words, parts))

    def as_question(self, text: str) -> str:
        """A bare topic, such as `la oración`, spelled out: the models were trained on questions."""
        terms, content = grammar_of(self._language).terms, content_words(text, self._language)
        only_nouns = all(word in content or re.fullmatch(terms.links_nouns, word) for word in words(text))
        is_topic = only_nouns and 0 < len(content) <= _LONGEST_TOPIC and not re.search(r"[?.!]", text)
        return terms.what_about.format(topic=text) if is_topic else text

    def _unwrapped(self, sentence: str) -> str:
        body = sentence.strip("¿? ").lstrip(",;: ")
        bare = without(self._naming(self._frames.wrapper), body)
        is_whole = plain(bare).split()[:2] == plain(body).split()[:2]
        if bare != body:
            bare = bare.strip("¿?,;:. ")
        opens_a_question = find(rf"^{self._frames.opens_a_question} ", bare) and not bare.endswith(".")
        if not (opens_a_question or (is_whole and sentence.endswith("?"))):
            return bare
        first, space, rest = bare.partition(" ")
        first = grammar_of(self._language).spelling.openers.get(first.lower(), first) if "¿" not in sentence else first
        opening = "¿" if self._language == "es" and "¿" not in bare else ""
        return f"{opening}{first[:1].upper()}{first[1:]}{space}{rest}?"

    def _clauses(self, text: str) -> Iterator[str]:
        """Sentences, cut again where a question starts inside one, unless it has only set the question's terms."""
        frames = self._frames
        for span in sentences(text):
            sentence = text[span.start : span.end]
            start = find(
                rf"(?<=\w)[,:;]? (?=¿)|[,:;] (?=(?:but |so )?{frames.opens_a_question} [^,]*\?$)", _unquoted(sentence)
            )
            opening = self._without_courtesy(sentence[: start.start() + 1]) if start else ""
            if start and not find(rf"^(?:¿|(?:{frames.condition}|{frames.opens_a_question})\b)", opening):
                yield from (sentence[: start.start() + 1], sentence[start.end() :])
            else:
                yield sentence

    def _without_courtesy(self, clause: str) -> str:
        shorter = clause.lstrip("¡!,.;: ")
        while find(self._frames.courtesy, shorter):
            shorter = without(self._frames.courtesy, shorter).lstrip("¡!,.;: ")
        return shorter.rstrip(",;: ")

    def _naming(self, pattern: str) -> str:
        return pattern.replace("{book}", self._book)


def _unquoted(text: str) -> str:
    """As long as the text, with each quotation hidden."""
    return QUOTED.sub(lambda found: "x" * len(found[0]), text)
