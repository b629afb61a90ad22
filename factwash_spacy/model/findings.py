"""Turns a run of marked tokens into a finding: which claim it is about, and which words to quote."""

from factwash_spacy.comparing.alignment import Comparison
from factwash_spacy.comparing.finding import Finding
from factwash_spacy.comparing.values import agreeing_figures
from factwash_spacy.model.marks import Run
from factwash_spacy.model.pointing import Look, is_invented
from factwash_spacy.reading.clauses import Clause
from factwash_spacy.reading.passage import sentences_at
from factwash_spacy.reading.text import Reading
from factwash_spacy.report import FlagName

# These are shown by a whole statement, and not by a cue within it.
_QUOTED_BY_CLAUSE = (FlagName.POLARITY_CHANGED, FlagName.SUPERSEDED, FlagName.SUBJECT_CHANGED, FlagName.BROADENED)
_STANDING = (
    FlagName.MANUFACTURED_CONFIDENCE,
    FlagName.LAUNDERED,
    FlagName.CONDITION_DROPPED,
    FlagName.TEMPORAL_SCOPE_DROPPED,
)
# "Silent" is said of a source not read in full only where it has less than this share of a claim's words.
_SILENT = 0.4


def finding_from(comparison: Comparison, look: Look, name: FlagName, run: Run) -> Finding | None:
    """None where plain code can see that the marked words are not at fault."""
    source, memory, claims = comparison
    reading = memory if run.side else source
    words = reading.words.covering(run.start, run.end)
    if not words or _is_excused(comparison, look, name, run.side, words):
        return None
    marked = reading.offsets(*_widened(reading, name, words))
    if not run.side:
        far = len(source.words)
        number = min(look.claims, key=lambda at: _distance(claims[at].sources[0], words) if claims[at].sources else far)
        return Finding(name, number, marked, memory.offsets(*claims[number].clause[:2]), found_by="model")
    number = min(look.claims, key=lambda at: _distance(claims[at].clause, words))
    clause, sources = claims[number]
    if name is not FlagName.ADDED:
        return Finding(name, number, source.offsets(*sources[0][:2]) if sources else None, marked, found_by="model")
    whole = _is_silent_on(comparison, look, clause)
    return Finding(
        name, number, None, memory.offsets(*clause[:2]) if whole else marked, minor=not whole, found_by="model"
    )


def _distance(clause: Clause, words: range) -> int:
    middle = words[len(words) // 2]
    return max(clause.start - middle, middle + 1 - clause.end, 0)


def _widened(reading: Reading, name: FlagName, words: range) -> tuple[int, int]:
    """The model marks word pieces; people need a phrase."""
    sentences = sentences_at(reading, reading.words.offsets(words.start, words.stop))
    clauses = [
        one for at in sentences for one in reading.clauses_in(at) if one.start < words.stop and words.start < one.end
    ]
    cues = [cue for at in sentences for cue in reading.cues_in(at) if cue.start < words.stop and words.start < cue.end]
    is_fragment = not cues and not any(map(str.isalpha, reading.words.keys[words.start : words.stop]))
    if name in _QUOTED_BY_CLAUSE or (is_fragment and name in _STANDING):
        covered = [clause[:2] for clause in clauses]
    else:
        covered = [cue[:2] for cue in cues]
        covered += [(words.start, clause.end) for clause in clauses if name is FlagName.CONDITION_DROPPED]
    return min([words.start, *(start for start, _ in covered)]), max([words.stop, *(end for _, end in covered)])


def _is_excused(comparison: Comparison, look: Look, name: FlagName, side: int, words: range) -> bool:
    source, memory, claims = comparison
    own = sorted({claims[number].clause.sentence for number in look.claims})
    if name in _STANDING:
        return not side and _is_quoted(source, words, " ".join(norm for at in own for norm in memory.norms_in(at)))
    if name not in (FlagName.ADDED, FlagName.VALUE_CHANGED):
        return False
    reading = memory if side else source
    agreed = {
        at for pair in agreeing_figures(comparison, look.passage, own) for at in range(pair[side].start, pair[side].end)
    }
    news = [at for at in words if reading.words.keys[at] and at not in agreed and not (side and _is_layout(memory, at))]
    return not news and (name is FlagName.ADDED or not agreed.isdisjoint(words))


def _is_quoted(source: Reading, words: range, stored: str) -> bool:
    """Whether the memory repeats the whole sentence of the marked words, and so has them too."""
    start, end, _ = source.sentences[sentences_at(source, source.words.offsets(words.start, words.stop))[-1]]
    said = " ".join(source.words.norms[start:end]).rstrip(". ")
    # A few words may recur by chance, unless they stand in quotation marks.
    ways = [f" {said} "] if len(source.keys_in(start, end)) > 1 else [f'" {said} "', f'" {said} . "']
    return any(way in f" {stored} " for way in ways)


def _is_layout(memory: Reading, word: int) -> bool:
    """A speaker's label, a heading or an item's number claims nothing."""
    if memory.sentence_of[word] < 0:
        return True
    start, end, _ = memory.sentences[memory.sentence_of[word]]
    norms = memory.words.norms
    is_heading = end < len(norms) and (norms[start] == "#" or norms[end - 1] == ":")
    return is_heading or (word == start and norms[word].isdigit() and norms[word + 1 : word + 2] in (["."], [")"]))


def _is_silent_on(comparison: Comparison, look: Look, claim: Clause) -> bool:
    source, memory, _ = comparison
    start, end, _ = memory.sentences[claim.sentence]
    absent = sum(key in source.index for key in claim.keys) < _SILENT * len(claim.keys)
    if is_invented(memory, start, end, look.marks):
        return look.read_all or absent
    # Within a sentence that is otherwise sound, only a clause that is plainly new counts as a claim of its own.
    return look.read_all and absent and is_invented(memory, claim.start, claim.end, look.marks, plainly=True)
