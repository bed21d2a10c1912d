"""Everything that Atlas itself says on a turn or a page, in Spanish and English."""

from corpora.languages import Language, Localized, Messages

say = Messages(__name__).say

__all__ = ["Language", "Localized", "say"]
