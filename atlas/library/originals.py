"""The PDF files that an edition was read from, kept so that a quote can be checked against its printed page."""

from pathlib import Path
from typing import TYPE_CHECKING

from atlas.errors import AtlasError, as_atlas_error
from atlas.library.edition import Edition
from atlas.library.quotes import Quote
from atlas.library.storage import DERIVED, ORIGINALS, read_versioned, staged, write_durably
from atlas.messages import say

if TYPE_CHECKING:
    from ingest.corpus import Corpus

_INDEX = "documents.json"


def keep_originals(edition_folder: Path, corpus: "Corpus") -> None:
    if corpus.originals and not (edition_folder / ORIGINALS).exists():
        with as_atlas_error(), staged(edition_folder / ORIGINALS) as staging:
            for original in corpus.originals.values():
                (staging / f"{original.sha256}.pdf").write_bytes(original.read())
            write_durably(staging / _INDEX, {"documents": {name: one.sha256 for name, one in corpus.originals.items()}})


def ocr_cache(corpus_folder: Path) -> Path:
    return corpus_folder / DERIVED / "ocr"


def page_image(edition: Edition, quote: Quote, sheet: int | None, password: str | None) -> bytes:
    """A PNG of one of the quote's sheets, by default the first, with its words highlighted."""
    from ingest.page_images import page_image as draw  # It loads PDFium.

    if not quote.sheets:
        raise AtlasError(say("page.not_a_pdf", ref=quote.ref))
    if (sheet := sheet or quote.sheets[0]) not in quote.sheets:
        raise AtlasError(say("page.other_sheet", ref=quote.ref, sheet=sheet))
    folder, cache = edition.folder / ORIGINALS, ocr_cache(edition.folder.parents[1])
    try:
        pdf = (folder / f"{Path(read_versioned(folder / _INDEX)['documents'][quote.document]).name}.pdf").read_bytes()
    except (OSError, KeyError) as error:
        raise AtlasError(say("page.not_kept", corpus=quote.corpus)) from error
    with as_atlas_error():
        return draw(pdf, sheet, quote.text, password, ocr_cache=cache, language=edition.info.language)
