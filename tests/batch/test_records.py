import csv
import datetime
import io
import json
import os
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwash_spacy import InputError
from factwash_spacy.batch.records import read_records
from factwash_spacy.batch.rows import Columns, read_date, rows_from


def rows_of(data, name="-"):
    return list(rows_from(read_records(io.BufferedReader(io.BytesIO(data)), name, Columns().wanted), Columns()))


def contents(rows):
    return [(row.id, row.source, "".join(row.memories), row.fault) for row in rows]


def table(pairs, separator=",", header=("id", "source", "memory"), above=""):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([header, *(pair.values() for pair in pairs)])
    return above + text.getvalue()


LAYOUTS = {
    "lines": lambda pairs: "\n\n".join(json.dumps(pair, ensure_ascii=False) for pair in pairs),
    "array": lambda pairs: json.dumps(pairs, ensure_ascii=False),
    "indented": lambda pairs: json.dumps(pairs, indent=2),
    "wrapped": lambda pairs: json.dumps({"version": 2, "pairs": pairs}, indent=2),
    "under one key": lambda pairs: json.dumps({"examples": pairs}),
    "commas": table,
    "tabs": lambda pairs: table(pairs, "\t"),
    "semicolons": lambda pairs: table(pairs, ";", above="sep=;\n") + ";;\n;;\n",
    "titled": lambda pairs: table(pairs, header=("ID", "Source ", "MEMORY", ""), above="Memory audit,,\n,,\n"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_way_of_saving_gives_the_same_rows(pairs, layout, line_end, encoding):
    data = LAYOUTS[layout](pairs).replace("\n", line_end).encode(encoding)
    assert contents(rows_of(data)) == [(*pair.values(), "") for pair in pairs]


def test_parquet_from_a_file_and_from_a_pipe(pairs, tmp_path, jsonl, bench_command, monkeypatch):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    file = tmp_path / "pairs.parquet"
    parquet.write_table(arrow.Table.from_pylist(pairs), file)
    expected = bench_command(jsonl(pairs), "--stimuli-id", "x")
    assert bench_command(file, "--stimuli-id", "x") == expected
    out, into = os.pipe()
    os.write(into, file.read_bytes())
    os.close(into)
    with os.fdopen(out) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert bench_command("-", "--stimuli-id", "x") == expected
    file.write_bytes(file.read_bytes()[:-20])
    assert "not a whole Parquet file" in bench_command(file, exits=65)


def test_a_bad_table_row_spoils_only_itself():
    rows = rows_of(b'source,memory\n"two\nlines",b\n"open,b\nc,d\ntoo,many,cells\nshort\n"e",f\n')
    assert [(row.place, bool(row.fault)) for row in rows] == [
        (f"line {number}", bad) for number, bad in ((2, False), (4, True), (5, False), (6, True), (7, True), (8, False))
    ]


def test_a_short_windows_line_is_read_and_a_byte_of_no_encoding_is_a_fault():
    good, bad = rows_of(b"source,memory\nCaf\xe9,b\n\x81,b\n")
    assert good.source == "Café"
    assert "not text" in bad.fault


def test_tsv_need_not_be_quoted():
    assert rows_of(b'source\tmemory\n"Maybe" he said\tHe said so\n')[0].source == '"Maybe" he said'


@pytest.mark.parametrize("write", [json.dumps, repr], ids=["json", "pandas"])
@pytest.mark.parametrize("memories", [[], ["Ann's here.", "Bob left."]])
def test_cells_may_hold_chat_messages_and_a_list_of_memories(write, memories):
    cells = {"id": 1, "source": write([{"role": "user", "content": "Hi"}]), "memory": write(memories)}
    [row] = rows_of(table([cells]).encode())
    assert (row.source[0]["content"], row.memories) == ("Hi", tuple(memories))


def test_chat_messages_that_a_spreadsheet_cut_short_are_a_fault():
    [row] = rows_of(table([{"id": 1, "source": '[{"role": "user", "content": "I will', "memory": "x"}]).encode())
    assert "looks like chat messages" in row.fault


def test_a_lone_record_is_not_taken_for_a_wrapper_of_its_memories():
    columns, data = Columns("chat", "memories"), b'{"chat": "Hi", "memories": ["a", "b"]}'
    [row] = rows_from(read_records(io.BufferedReader(io.BytesIO(data)), "-", columns.wanted), columns)
    assert (row.source, row.memories) == ("Hi", ("a", "b"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "workbook"),
        (b"a,b\n1,2\n", "no header"),
        (b'[\n{"a": }]', "not valid JSON"),
        (b"source,memory,Memory\na,b,\n", "more than one column named 'memory'"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(data)


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-14",
        "2026-03-14T23:00:00Z",
        "14/03/2026",
        "3/14/2026",
        "14.03.2026",
        "2026/03/14",
        "14 Mar 2026",
        1773489600,
        "1773489600000",
    ],
)
def test_dates_in_any_spelling(written):
    assert read_date(written) == datetime.date(2026, 3, 14)


@pytest.mark.parametrize("written", ["03/04/2026", "March 2026", "soon", 46095])
def test_a_date_is_not_guessed(written):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        read_date(written)


def test_the_order_of_a_date_can_be_given():
    assert (read_date("03/04/2026", day_first=True).month, read_date("03/04/2026", day_first=False).month) == (4, 3)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from([b"", b"source,memory,date\n", b"source\tmemory\n", b'{"source": "a", "memory": "b"}\n', b"["]),
    st.lists(st.sampled_from([*(bytes([byte]) for byte in b'",\t\n\r\x00\x81\xe9{}[]1: '), b'"source"', b"null"])),
)
def test_noise_gives_rows_or_a_clear_error(start, noise):
    with suppress(InputError):
        assert all(row.place for row in rows_of(start + b"".join(noise)))
