"""Editions on disk: their text, their two indexes, and how they are built and published."""

from atlas.library.edition import CorpusInfo, Edition
from atlas.library.library import Library, corpus_name
from atlas.library.quotes import Quote
from atlas.library.references import WideReferenceError
from atlas.library.scope import Scope

__all__ = ["CorpusInfo", "Edition", "Library", "Quote", "Scope", "WideReferenceError", "corpus_name"]
