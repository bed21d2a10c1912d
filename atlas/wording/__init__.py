"""Everything that Atlas itself says on a turn or a page, in Spanish and English."""

from atlas.wording.catalogs import say
from modes import Language, Localized

__all__ = ["Language", "Localized", "say"]
