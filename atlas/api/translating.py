"""Reading in another language: through a linked copy of the book, or through a machine."""

import re

from atlas.api.home import Service
from atlas.errors import AtlasError
from atlas.library import Edition, Quote, corpus_name
from atlas.messages import say
from atlas.parallel import Link
from atlas.translation import LocalTranslator, ModelTranslator, Translator, WorkingTranslation, local_model, translate
from ingest.progress import Progress, ignore


class Translating(Service):
    def link(self, corpus: str, original: str, *, progress: Progress = ignore) -> Link:
        """Align `corpus` with the `original` that it translates, and say how much of each was paired."""
        progress("Aligning", 0, 0)
        return self._home.links.link(corpus, original)

    def unlink(self, corpus: str) -> None:
        self._home.links.unlink(corpus)

    def linked(self, corpus: str) -> list[str]:
        """Its original and its translations."""
        return self._home.links.partners(corpus_name(corpus))

    def parallel(self, quote: Quote, corpus: str) -> list[Quote]:
        """The paragraphs of a linked corpus that correspond to a quote; none where that is unsure."""
        return self._home.links.parallel(quote, corpus)

    def translate(
        self, quote: Quote, language: str, *, by: str | None = None, again: bool = False, progress: Progress = ignore
    ) -> WorkingTranslation:
        """A machine's rendering of a quote, to read beside it. It is never a quotation.

        `by` is `model`, `local` or a translation model's name; left out, ATLAS_TRANSLATOR decides.
        `again` makes it anew, in place of the one that is remembered.
        """
        translation = translate(quote, *self._for_translating(quote, language, by, progress), again=again)
        assert translation
        return translation

    def translated(self, quote: Quote, language: str, *, by: str | None = None) -> WorkingTranslation | None:
        """What `translate` would return, if that needs no more work."""
        return translate(quote, *self._for_translating(quote, language, by, ignore), cached_only=True)

    def _for_translating(
        self, quote: Quote, language: str, by: str | None, progress: Progress
    ) -> tuple[Edition, str, Translator]:
        if not re.fullmatch("[a-z]{2,3}", language := language.strip().lower()):
            raise AtlasError(say("translation.language", language=language))
        edition, settings = self._home.edition(quote.corpus, quote.edition), self._home.settings
        name = by or settings.default_translator
        if name == "model":
            if not self._home.model:
                raise AtlasError(say("translation.no_model"))
            return edition, language, ModelTranslator(self._home.model)
        if name == "local":
            is_named = settings.translator not in (None, "model", "local")
            name = str(settings.translator) if is_named else local_model(edition.info.language, language)
        return edition, language, LocalTranslator(name, settings.device, progress)
