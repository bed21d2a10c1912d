"""The catalog of known corpora, and the manifests that describe any corpus."""

from corpora.manifest import Archive, Manifest, ManifestError, Source, catalog, printed_pages, read_manifest

__all__ = ["Archive", "Manifest", "ManifestError", "Source", "catalog", "printed_pages", "read_manifest"]
