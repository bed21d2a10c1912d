"""Finds the damage that would make an edition's search fail or, worse, miss passages in silence."""

from pathlib import Path

from atlas.database import database_fault
from atlas.library.edition import Edition
from atlas.library.storage import CHROMA_DATABASE, INDEXES, ON_SERVER, VECTORS, DamagedIndexError, changed_files

_BATCH = 2000


def damaged_indexes(edition: Edition) -> dict[str, str]:
    """What is wrong with each index that exists. A server that is down raises, since that is no damage."""
    faults = {index: fault for index in INDEXES if (fault := files_fault(edition.folder / index))}
    # Chroma's index is native code, so it is opened only once its files are known to be whole.
    if edition.has_vectors and VECTORS not in faults and (fault := _collection_fault(edition)):
        faults[VECTORS] = fault
    return faults


def files_fault(folder: Path) -> str | None:
    """What can be told of an index, or of another staged folder, without loading it. An absent one has no fault."""
    if not folder.exists():
        return None
    if changed := changed_files(folder):
        return f"{', '.join(changed)} changed"
    is_embedded = folder.name == VECTORS and not (folder / ON_SERVER).exists()
    if is_embedded and (fault := database_fault(folder / CHROMA_DATABASE)):
        return f"{CHROMA_DATABASE}: {fault}"
    return None


def _collection_fault(edition: Edition) -> str | None:
    if (edition.folder / VECTORS / ON_SERVER).exists() and not edition.chroma_url:
        return None
    passages = range(edition.info.passages)
    try:
        found = edition.vectors.count()
        for start in passages[::_BATCH]:
            edition.vectors.nearest(edition.vectors.of_all(passages[start : start + _BATCH])[-1], 1)
    except DamagedIndexError as error:
        return str(error.__cause__)
    return None if found == len(passages) else f"{found} of {len(passages)} vectors are there"
