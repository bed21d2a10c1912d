"""Kept quotes, in the order of a piece of writing. Like the transcript, they never reach retrieval or a model."""

from atlas.dossier.dossier import Dossier, Entry
from atlas.dossier.dossiers import Dossiers, DossierSummary

__all__ = ["Dossier", "DossierSummary", "Dossiers", "Entry"]
