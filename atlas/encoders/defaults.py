"""The models that Atlas uses unless told otherwise."""

DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
CHECKER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

# The fitted weights and the cuts hold for these very files.
REVISIONS = {
    DEFAULT_EMBEDDER: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    RERANKER: "1427fd652930e4ba29e8149678df786c240d8825",
    CHECKER: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
}
