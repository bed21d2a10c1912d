"""Words, stems, sentences and languages, as every part of Atlas understands them."""

from ingest.language.detection import detect_language, language_of
from ingest.language.frequency import common_words, content_words, is_function_word, word_frequency
from ingest.language.sentences import SENTENCE_END, sentences
from ingest.language.words import WORD, fold_accents, is_typed_plain, search_keys, split_words, words

__all__ = [
    "SENTENCE_END",
    "WORD",
    "common_words",
    "content_words",
    "detect_language",
    "fold_accents",
    "is_function_word",
    "is_typed_plain",
    "language_of",
    "search_keys",
    "sentences",
    "split_words",
    "word_frequency",
    "words",
]
