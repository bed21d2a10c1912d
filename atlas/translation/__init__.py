"""Working translations: a machine's rendering of a quote, which is never a quotation and is never searched."""

from atlas.translation.translators import LocalTranslator, ModelTranslator, Translator, local_model
from atlas.translation.working import WorkingTranslation, translate

__all__ = ["LocalTranslator", "ModelTranslator", "Translator", "WorkingTranslation", "local_model", "translate"]
