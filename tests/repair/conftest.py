import pytest

from factwash_spacy.gate import Gate
from factwash_spacy.reading.source import as_source
from factwash_spacy.repair.faults import find_faults
from factwash_spacy.report import Flag, FlagName, Severity, TextSpan


@pytest.fixture
def flagged():
    """The comparison and the fault for a flag on the first claim, as the model raises it: «…» marks its words."""

    def comparison_and_fault(name, marked, memory):
        source, start, end = marked.replace("«", "").replace("»", ""), marked.index("«"), marked.index("»") - 1
        gate = Gate(mode="rules")
        comparison = gate.align(as_source(source), memory)
        flag = Flag(FlagName(name), Severity.REWRITE, "", "", TextSpan(start, end, source[start:end]), None, 0, "model")
        (fault,) = find_faults(comparison, gate.compare(comparison), [flag])
        return comparison, fault

    return comparison_and_fault
