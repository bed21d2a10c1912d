"""Work as a file to hand in."""

from collections.abc import Sequence
from dataclasses import replace

from atlas.api.translating import Translating
from atlas.concordance import Concordance
from atlas.dossier import Dossier
from atlas.errors import AtlasError
from atlas.library import Quote
from atlas.messages import Language, say
from atlas.rendering.blocks import Beside, Book
from atlas.rendering.exports import FORMATS, ExportedFile, Format, export
from atlas.rendering.handout import Handout, of_concordance, of_dossier, of_turns
from atlas.turn import Turn
from ingest.progress import Progress, ignore

Exportable = Dossier | Concordance | Turn | Sequence[Turn]


class Exporting(Translating):
    def export(
        self,
        work: Exportable,
        format: Format = "docx",
        language: Language = "en",
        *,
        beside: str | bool = False,
        translate: str | None = None,
        progress: Progress = ignore,
    ) -> ExportedFile:
        """`language` is that of Atlas's own words.

        `beside` sets each quote's counterpart by it: from the linked corpus named, or with True from any.
        `translate` adds a working translation into that language to the quotes that get no counterpart.
        """
        if format not in FORMATS:
            raise AtlasError(say("export.format", format=format, formats=", ".join(FORMATS)))
        handout, found = self._handout(work, language), dict[tuple[object, ...], Beside]()
        quoted = {row.quote.corpus for row in handout.rows}
        if isinstance(beside, str) and quoted and quoted.isdisjoint(self._home.links.partners(beside)):
            raise AtlasError(say("link.not_linked", corpus=min(quoted), other=beside))
        into = None if FORMATS[format].lists_quotes else translate

        def look_beside(quote: Quote) -> Beside:
            if (key := quote.location) not in found:
                found[key] = self.beside(quote, beside, into, progress=progress)
            return found[key]

        return export(replace(handout, beside=look_beside), format, self._home.clock())

    def beside(
        self, quote: Quote, corpus: str | bool = True, translate: str | None = None, *, progress: Progress = ignore
    ) -> Beside:
        """A quote's counterparts in a linked corpus, or failing those a working translation, if one is asked for."""
        for name in self._home.links.partners(quote.corpus) if corpus else ():
            if corpus in (True, name) and (counterparts := self._home.links.parallel(quote, name)):
                info = self._home.library.published(name).info
                return Beside(counterparts, Book(info.title, info.source))
        if translate and self._home.edition(quote.corpus, quote.edition).info.language != translate:
            return Beside(translation=self.translate(quote, translate, progress=progress))
        return Beside()

    def _handout(self, work: Exportable, language: Language) -> Handout:
        if isinstance(work, Dossier):
            return of_dossier(work.name, work.headings(), work.entries(), language)
        if isinstance(work, Concordance):
            editions = {tally.corpus: self._home.edition(tally.corpus, tally.edition) for tally in work.corpora}

            def widen(quote: Quote, before: int, after: int) -> Quote:
                return editions[quote.corpus].quote(quote.document, quote.start - before, quote.end + after)

            return of_concordance(work, {name: edition.info for name, edition in editions.items()}, widen, language)
        turns = [work] if isinstance(work, Turn) else work
        saved = self._home.transcript.conversation(turns[0].conversation) if turns and work is turns else None
        return of_turns(turns, language, saved.title if saved and saved.turns == len(turns) else None)
