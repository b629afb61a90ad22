"""The spaCy factories, components and Doc extensions."""
