"""The spaCy factories, components and Doc extensions."""

SPANS_KEY = "factwash"
