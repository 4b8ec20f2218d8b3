"""Trees as a designer writes them: the document, the registry, and how one is built."""
