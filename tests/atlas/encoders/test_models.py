import numpy as np
import pytest

from atlas import AtlasError
from atlas.encoders import DEFAULT_EMBEDDER, RERANKER, Embedder, Reranker
from atlas.encoders.original import OriginalRuntime

TEXTS = ["El faro se enciende al anochecer.", "A promise binds the one who makes it. " * 20, "λόγος"]


def test_the_int8_embedder_agrees_with_sentence_transformers():
    embedder = Embedder(DEFAULT_EMBEDDER)
    cosines = (embedder.embed_passages(TEXTS) * OriginalRuntime(DEFAULT_EMBEDDER, "embedder").run(TEXTS)).sum(axis=1)
    assert embedder.notice is None
    assert cosines.min() > 0.98


def test_the_int8_reranker_agrees_with_sentence_transformers():
    question = "¿Cuándo se enciende el faro?"
    original = OriginalRuntime(RERANKER, "reranker").run([(question, text) for text in TEXTS]).ravel()
    assert np.abs(Reranker().score(question, TEXTS) - original).max() < 1


def test_a_vector_does_not_depend_on_what_is_embedded_with_it():
    embedder = Embedder(DEFAULT_EMBEDDER)
    assert np.array_equal(embedder.embed_passages(TEXTS)[0], embedder.embed_passages(TEXTS[:1])[0])


def test_input_past_the_models_limit_is_cut_to_it():
    assert np.isfinite(Reranker().score("perdón " * 700, TEXTS)).all()


def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(AtlasError, match=f"embedder {tmp_path} could not be loaded"):
        Embedder(str(tmp_path))
