"""What reading says about a file, in Spanish and English."""

from corpora.languages import Localized, Messages

say = Messages(__name__).say

__all__ = ["Localized", "say"]
