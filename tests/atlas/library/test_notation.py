"""References as students write them, on the real books. Only their text is read, which needs no model."""

import pytest

from atlas.library.nomenclature import Nomenclature
from atlas.library.notation import Notation
from atlas.library.references import Located, References
from ingest.corpus import read_corpus

WRITTEN = {
    "ucdm": {
        "Lesson 121": "W-121.0",
        "lección 121": "W-121.0",
        "L-121": "W-121.0",
        "W-pI.121.3": "W-121.3",
        "T-26.IX.6": "T-26.9.6",
    },
    "urantia": {"documento 100": "100:0.1", "1098.3": "100:4.6", "Parte IV": "120:0.1", "Prólogo": "0:0.1"},
}


@pytest.mark.parametrize("name", WRITTEN)
def test_each_way_to_write_a_place_opens_it(data, tmp_path, name):
    book = read_corpus(name, [data / "corpora" / f"{name}-en.zip"], downloads=tmp_path, progress=lambda *_: None)
    places = [Located(document.name, place) for document in book.documents for place in document.places]
    notation = Notation(Nomenclature().with_catalog(book.title, book.language))
    references = References(name, places, {document.name: document.title for document in book.documents}, notation)
    assert {ref: places[references.find(ref)[0]].place.paragraph for ref in WRITTEN[name]} == WRITTEN[name]
