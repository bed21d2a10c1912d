"""Finds the damage that would make an edition's search fail or, worse, miss passages in silence."""

from atlas.database import database_fault
from atlas.library.edition import Edition
from atlas.library.storage import CHROMA_DATABASE, KEYWORDS, ON_SERVER, VECTORS, DamagedIndexError, changed_files


def damaged_indexes(edition: Edition) -> dict[str, str]:
    """What is wrong with each index that exists. A server that is down raises, since that is no damage."""
    faults = {
        index: f"{', '.join(changed)} changed"
        for index in (KEYWORDS, VECTORS)
        if (edition.folder / index).exists() and (changed := changed_files(edition.folder / index))
    }
    # Chroma's index is native code, so it is opened only once its files are known to be whole.
    if edition.has_vectors and VECTORS not in faults and (fault := _collection_fault(edition)):
        faults[VECTORS] = fault
    return faults


def _collection_fault(edition: Edition) -> str | None:
    from atlas.library.vectors import greet  # Chroma takes a second to import.

    folder = edition.folder / VECTORS
    if not (folder / ON_SERVER).exists():
        if fault := database_fault(folder / CHROMA_DATABASE):
            return fault
    elif edition.chroma_url:
        greet(edition.chroma_url)
    else:
        return None
    try:
        found = edition.vectors.count()
        edition.vectors.nearest(edition.vectors.of_all([edition.info.passages - 1])[0], 1)
    except DamagedIndexError as error:
        return str(error.__cause__)
    return None if found == edition.info.passages else f"{found} of {edition.info.passages} vectors are there"
