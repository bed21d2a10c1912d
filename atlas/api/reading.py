"""Reading a book in place, which uses no model and saves nothing."""

from contextlib import suppress

from atlas.api.home import Service
from atlas.errors import AtlasError
from atlas.library import Quote
from atlas.library.notation import is_renumbered
from atlas.messages import Localized, say
from atlas.reading import ContentsEntry, Leaf, contents, leaf_with, similar_passages
from atlas.retrieval import Fragment


class Reading(Service):
    def show(self, corpus: str, ref: str, edition: str | None = None) -> Quote:
        """The text at a reference: a paragraph, a range, a section or a page."""
        return self.home.edition(corpus, edition).show(ref)

    def reference_notice(self, ref: str) -> Localized | None:
        """What to bear in mind about a reference that may follow another edition's numbering."""
        return say("notice.renumbered", ref=ref) if is_renumbered(ref) else None

    def quote(self, corpus: str, document: str, start: int, end: int, edition: str | None = None) -> Quote:
        """The text at those offsets."""
        stored = self.home.edition(corpus, edition)
        with suppress(LookupError):
            if 0 <= start < end <= len(stored.texts.document(document).text):
                return stored.quote(document, start, end)
        raise AtlasError(say("mistake.offsets", corpus=corpus, start=start, end=end, document=document))

    def contents(self, corpus: str, edition: str | None = None) -> list[ContentsEntry]:
        return contents(self.home.edition(corpus, edition))

    def around(self, quote: Quote) -> Leaf:
        """The paragraphs that a quote stands among, in the edition that it came from."""
        return leaf_with(self.home.edition(quote.corpus, quote.edition), quote)

    def similar(self, quote: Quote, corpus: str, k: int = 5) -> list[Fragment]:
        """The passages of `corpus` that are closest in meaning, apart from the quote's own."""
        with self.home.selected([corpus]) as (scope,):
            return similar_passages(quote, scope.edition, k)
