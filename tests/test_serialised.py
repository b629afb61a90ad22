import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import InputError
from factwash_spacy.reading.source import as_source
from factwash_spacy.serialised import source_from, texts_from

MESSAGES = [{"role": "user", "content": "I'm off."}, {"role": "assistant", "content": "Bye."}]


@pytest.mark.parametrize(
    "text",
    [
        "\r".join(map(json.dumps, MESSAGES)),
        repr(MESSAGES),
        json.dumps([{key.title(): value for key, value in message.items()} for message in MESSAGES]),
        json.dumps([{"type": "human", "content": "I'm off."}, {"type": "ai", "content": "Bye."}]),
        json.dumps([{"from": "human", "value": "I'm off."}, {"from": "gpt", "value": "Bye."}]),
        json.dumps([{"speaker": "User", "text": "I'm off."}, {"speaker": "Assistant", "text": "Bye."}]),
    ],
)
def test_messages_as_programs_save_them(text):
    assert as_source(source_from(text)) == as_source(MESSAGES)


def test_one_indented_message_is_a_conversation():
    assert as_source(source_from(json.dumps(MESSAGES[0], indent=2))).text == "User: I'm off."


@pytest.mark.parametrize(
    "text",
    [
        "[10:02] Ann: I'm off [sic]",
        '[10:02] Ann: set "role": "admin" for Bob.',
        '{"type": "invoice", "text": "Paid."}',
        '[{"from": "Ann", "text": "Hi", "subject": "Rent"}]',
        "[1, 2]",
    ],
)
def test_other_text_stays_as_it_is(text):
    assert (source_from(text), texts_from(text)) == (text, [text])


def test_a_cell_is_never_run_as_code(tmp_path):
    cell = f"['a', open({str(tmp_path / 'made')!r}, 'w')]"
    assert texts_from(cell) == [cell]
    assert not (tmp_path / "made").exists()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.recursive(
        st.sampled_from([None, 1, "", "human", "user"]),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(st.sampled_from(["role", "type", "speaker", "text", "content", "messages"]), inner)
        ),
        max_leaves=8,
    ),
    st.sampled_from([json.dumps, repr]),
)
def test_any_data_gives_a_source_or_a_clear_error(data, write):
    with suppress(InputError):
        assert isinstance(as_source(source_from(write(data))).text, str)
