from collections import Counter

from factwash_spacy.reading.vocabulary import PATTERNS, table


def test_no_file_hides_anothers_word_class():
    names = Counter(name for path in (PATTERNS / "classes").glob("*.toml") for name in table(f"classes/{path.stem}"))
    assert names
    assert [name for name, count in names.items() if count > 1] == []
