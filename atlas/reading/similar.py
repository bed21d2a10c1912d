"""Passages that are close in meaning to a given one, in its own corpus or another."""

from atlas.errors import AtlasError
from atlas.library import Edition, Quote
from atlas.messages import say
from atlas.retrieval.fragments import Fragment, fragment_at


def similar_passages(quote: Quote, edition: Edition, count: int) -> list[Fragment]:
    """The score is the cosine. The quote is embedded afresh, since two editions may differ in embedder."""
    if not edition.has_vectors:
        raise AtlasError(say("mistake.no_vectors", corpus=edition.info.name))
    is_own = (quote.corpus, quote.edition) == (edition.info.name, edition.info.edition)
    itself = edition.texts.passages_over(quote.document, quote.start, quote.end) if is_own else []
    vector = edition.embedder.embed_passages([quote.text])[0]
    nearest = [pair for pair in edition.vectors.nearest(vector, count + len(itself)).items() if pair[0] not in itself]
    return [fragment_at(edition, number, cosine, {"vector": cosine}) for number, cosine in nearest[:count]]
