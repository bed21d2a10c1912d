"""One reader a format. Each turns a `SourceFile` into drafts."""
