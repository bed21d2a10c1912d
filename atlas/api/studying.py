"""Reading and counting, which use no model and save nothing."""

from collections.abc import Sequence
from contextlib import suppress

from atlas.api.home import Home, Within
from atlas.concordance import (
    Collocate,
    Concordance,
    Keyword,
    Order,
    collocates,
    concordance,
    find_occurrences,
    keywords,
)
from atlas.errors import AtlasError
from atlas.library import Edition, Quote
from atlas.library.notation import is_renumbered
from atlas.reading import ContentsEntry, Leaf, contents, leaf_with, similar_passages
from atlas.retrieval import Fragment, Window, WordingReport, check_wording
from atlas.wording import Localized, say


class Studying(Home):
    def show(self, corpus: str, ref: str, edition: str | None = None) -> Quote:
        """The text at a reference: a paragraph, a range, a section or a page."""
        return self._edition(corpus, edition).show(ref)

    def reference_notice(self, ref: str) -> Localized | None:
        """What to bear in mind about a reference that may follow another edition's numbering."""
        return say("notice.renumbered", ref=ref) if is_renumbered(ref) else None

    def quote(self, corpus: str, document: str, start: int, end: int, edition: str | None = None) -> Quote:
        """The text at those offsets."""
        stored = self._edition(corpus, edition)
        with suppress(LookupError):
            if 0 <= start < end <= len(stored.texts.document(document).text):
                return stored.quote(document, start, end)
        raise AtlasError(say("mistake.offsets", corpus=corpus, start=start, end=end, document=document))

    def contents(self, corpus: str, edition: str | None = None) -> list[ContentsEntry]:
        return contents(self._edition(corpus, edition))

    def around(self, quote: Quote) -> Leaf:
        """The paragraphs that a quote stands among, in the edition that it came from."""
        return leaf_with(self._edition(quote.corpus, quote.edition), quote)

    def similar(self, quote: Quote, corpus: str, k: int = 5) -> list[Fragment]:
        """The passages of `corpus` that are closest in meaning, apart from the quote's own."""
        with self._selected([corpus]) as (scope,):
            return similar_passages(quote, scope.edition, k)

    def concordance(
        self,
        term: str,
        corpora: Sequence[str],
        *,
        stem: bool = False,
        within: Within = None,
        sort: Order = "book",
        offset: int = 0,
        limit: int | None = 100,
    ) -> Concordance:
        """The exact total of a word or phrase, and `limit` of its lines; all of them if that is None."""
        with self._selected(corpora, within) as scopes:
            return concordance(
                term, [find_occurrences(term, scope, stem=stem) for scope in scopes], sort, offset, limit
            )

    def collocates(
        self, term: str, corpus: str, *, stem: bool = False, within: Within = None, limit: int = 25
    ) -> list[Collocate]:
        with self._selected([corpus], within) as (scope,):
            return collocates(find_occurrences(term, scope, stem=stem), limit)

    def keywords(
        self, corpus: str, against: str, *, within: Within = None, against_within: Within = None, limit: int = 25
    ) -> list[Keyword]:
        """The words that set a corpus, or a part of it, apart from another."""
        with self._selected([corpus], within) as (ours,), self._selected([against], against_within) as (theirs,):
            return keywords(ours, theirs, limit)

    def check_wording(self, wording: str, corpora: Sequence[str]) -> list[WordingReport]:
        """What the check mode finds out about a quotation, for each corpus."""
        with self._selected(corpora) as scopes:
            return [check_wording(Window.of(wording).current, scope) for scope in scopes]

    def _edition(self, corpus: str, edition: str | None) -> Edition:
        return self.library.edition(corpus, edition) if edition else self.library.published(corpus)
