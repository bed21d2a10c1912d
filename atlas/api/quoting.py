"""Quotations between books, which need no model and save nothing unless a pair is kept."""

from atlas.api.home import Service
from atlas.dossier import Entry
from atlas.dossier.dossier import NAME_CHARACTERS
from atlas.library import Quote
from atlas.messages import Localized, say
from atlas.quotations import Quotation, find_quotations, goes_by_word_list
from ingest.progress import Progress, ignore


class Quoting(Service):
    def quotations(self, quote: Quote, corpus: str, *, progress: Progress = ignore) -> list[Quotation]:
        """The places of `corpus` that repeat some of a quote's words, the best first. Its own place is left out."""
        with self._home.selected([corpus]) as (scope,):
            own = self._home.edition(quote.corpus, quote.edition)
            return find_quotations(quote, own, scope.edition, self._home.links, progress)

    def quotations_notice(self, quote: Quote, corpus: str) -> Localized | None:
        """What limits a search for quotations between these two books."""
        own, edition = self._home.edition(quote.corpus, quote.edition), self._home.edition(corpus)
        return say("quotations.unlinked") if goes_by_word_list(quote, own, edition, self._home.links) else None

    def keep_pair(self, dossier: str, source: Quote, quote: Quote) -> list[Entry]:
        """Keep a quotation after its source, under a heading that has both references."""
        kept = self._home.dossiers.open(self._home.owner, dossier)
        heading = " ↔ ".join(one.ref[: NAME_CHARACTERS // 2 - 2] for one in (source, quote))
        return [kept.add(one, heading=heading) for one in (source, quote)]
