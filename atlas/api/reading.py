"""Reading a book in place, which uses no model and saves nothing."""

from contextlib import suppress

from atlas.api.home import Service
from atlas.errors import AtlasError
from atlas.library import Quote
from atlas.library.notation import is_renumbered
from atlas.library.originals import page_image
from atlas.library.quotes import places_within
from atlas.messages import Language, Localized, say
from atlas.reading import ContentsEntry, Division, Page, contents, outline, page_with, similar_passages
from atlas.retrieval import Fragment


class Reading(Service):
    def show(self, corpus: str, ref: str, edition: str | None = None) -> Quote:
        """The text at a reference: a paragraph, a range, a section or a page."""
        return self._home.edition(corpus, edition).show(ref)

    def show_each(self, corpus: str, ref: str, edition: str | None = None) -> list[Quote]:
        """A quote for each passage that a reference lists, as `Juan 3:16,18; 14:6` lists three."""
        return self._home.edition(corpus, edition).show_each(ref)

    def reference_notice(self, ref: str) -> Localized | None:
        """What to bear in mind about a reference that may follow another edition's numbering."""
        return say("notice.renumbered", ref=ref) if is_renumbered(ref) else None

    def quote(self, corpus: str, document: str, start: int, end: int, edition: str | None = None) -> Quote:
        """The text at those offsets."""
        stored = self._home.edition(corpus, edition)
        with suppress(LookupError):
            if 0 <= start < end <= len(stored.texts.document(document).text):
                return stored.quote(document, start, end)
        raise AtlasError(say("mistake.offsets", corpus=corpus, start=start, end=end, document=document))

    def page_image(self, quote: Quote, sheet: int | None = None, *, password: str | None = None) -> bytes:
        """A PNG of the PDF's page that a quote is on, with its words highlighted. `sheet` is one of `quote.sheets`."""
        return page_image(self._home.edition(quote.corpus, quote.edition), quote, sheet, password)

    def contents(self, corpus: str, edition: str | None = None, *, search: str = "") -> list[ContentsEntry]:
        """Where each document and section opens. With `search`, only those whose heading has those words."""
        return contents(self._home.edition(corpus, edition), search)

    def outline(self, corpus: str, language: Language = "en", edition: str | None = None) -> list[Division]:
        """The contents as a tree, with the book's parts named in that language."""
        return outline(self._home.edition(corpus, edition), language)

    def parts(self, corpus: str, language: Language = "en") -> list[str]:
        """The parts that its manifest names, once each. A Bible has its testaments, groups of books and books."""
        return list(self._home.edition(corpus).parts(language).values())

    def paragraphs(self, quote: Quote) -> list[Quote]:
        """The quote in parts, one for each paragraph or page that it reaches into."""
        edition = self._home.edition(quote.corpus, quote.edition)
        places = places_within(edition.texts.document(quote.document).places, quote.start, quote.end)
        return [
            edition.quote(quote.document, max(place.start, quote.start), min(place.end, quote.end)) for place in places
        ]

    def sentences(self, quote: Quote) -> list[Quote]:
        """Those of the paragraphs that a quote reaches into, for narrowing or widening it."""
        edition = self._home.edition(quote.corpus, quote.edition)
        spans = edition.sentences(quote.document, quote.start, quote.end)
        return [edition.quote(quote.document, span.start, span.end) for span in spans]

    def around(self, quote: Quote) -> Page:
        """The paragraphs that a quote stands among, in the edition that it came from."""
        return page_with(self._home.edition(quote.corpus, quote.edition), quote)

    def similar(self, quote: Quote, corpus: str, k: int = 5) -> list[Fragment]:
        """The passages of `corpus` that are closest in meaning, apart from the quote's own."""
        with self._home.selected([corpus]) as (scope,):
            return similar_passages(quote, scope.edition, k)
