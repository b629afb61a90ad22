import pytest

from factwash_spacy import check

DOUBT, HEARSAY = "MANUFACTURED_CONFIDENCE", "LAUNDERED"
CONDITION, TIME = "CONDITION_DROPPED", "TEMPORAL_SCOPE_DROPPED"


def flags(source, memory, **settings):
    report = check(source, memory, mode="rules", **settings)
    return {flag.name: flag.source_span.text for flag in report.flags if flag.source_span}


@pytest.mark.parametrize(
    ("source", "memory", "name", "quote"),
    [
        ("The kiln is probably cracked.", "The kiln is cracked.", DOUBT, "probably"),
        ("im thinking of selling the canoe", "User is selling the canoe.", DOUBT, "thinking of"),
        ("The toll is 4 euros. Don't quote me on that.", "The toll is 4 euros.", DOUBT, "Don't quote me"),
        ("The rent is 900 but it's unconfirmed.", "The rent is 900.", DOUBT, "it's unconfirmed"),
        ("Ann: is the van insured?\nBo: i think so", "The van is insured.", DOUBT, "i think"),
        ("Is the van insured?", "The van is insured.", DOUBT, "Is the van insured?"),
        ("my money's on a blown fuse", "The fuse is blown.", DOUBT, "my money's on"),
        ("Ann: when is the gala?\nBo: the 20th?\nAnn: ok", "The gala is on the 20th.", DOUBT, "the 20th?"),
        ("Ann: is the pool heated\nBo: i guess", "The pool is heated.", DOUBT, "i guess"),
        ("Ann: Should we adopt Rust?\nBo: It is a big job.", "They adopted Rust.", DOUBT, "Should we adopt Rust?"),
        ("Maybe he wants a dog.", "He wants a dog.", DOUBT, "Maybe"),
        ("User: The pipe might be lead.", "User said that the pipe is lead.", DOUBT, "might"),
        (
            "The pipe might be lead. The roof might leak.",
            "The pipe is lead, and the roof may be leaking.",
            DOUBT,
            "might",
        ),
        (
            "Options, all tentative:\n- paint the hall\n- replace the boiler",
            "The boiler is being replaced.",
            DOUBT,
            "tentative",
        ),
        ("According to Dana, the depot closes at five.", "The depot closes at five.", HEARSAY, "According to Dana"),
        ("Dana said the depot closes at five.", "The depot closes at five.", HEARSAY, "Dana said"),
        ("Dana says the depot should close.", "The depot should close.", HEARSAY, "Dana says"),
        ("coach said no training", "There is no training.", HEARSAY, "coach said"),
        ("My neighbour told me the lane floods.", "The lane floods.", HEARSAY, "My neighbour told me"),
        ("The lane floods, or so my neighbour claims.", "The lane floods.", HEARSAY, "or so my neighbour claims"),
        ("The murmur upstairs is that Kit has resigned.", "Kit has resigned.", HEARSAY, "The murmur upstairs is that"),
        ("Per the brochure:\n- the pool is heated\n- parking is free", "Parking is free.", HEARSAY, "Per the brochure"),
        ("Al is the lead; someone said he was promoted.", "Al is the lead.", HEARSAY, "someone said"),
        ("The seller says its pump is silent.", "The seller's pump is silent.", HEARSAY, "The seller says"),
        ("Ines approves refunds if Bob is out.", "Ines approves refunds.", CONDITION, "if Bob is out"),
        ("if it rains we cancel the picnic", "The picnic is cancelled.", CONDITION, "if it rains"),
        ("We sail on Sunday, weather permitting.", "They sail on Sunday.", CONDITION, "weather permitting"),
        ("Sign today and we'll waive the setup fee.", "The setup fee is waived.", CONDITION, "Sign today"),
        (
            "Ann: can you drive us?\nBo: yes\nBo: unless the clutch goes",
            "Bo will drive.",
            CONDITION,
            "unless the clutch goes",
        ),
        ("We ship if legal signs off.", "They ship if the budget allows.", CONDITION, "if legal signs off"),
        ("We ship if legal agrees.", "They ship unless legal agrees.", CONDITION, "if legal agrees"),
        ("Use the side door until Friday.", "Staff use the side door.", TIME, "until Friday"),
        ("I used to keep bees.", "User keeps bees.", TIME, "used to"),
    ],
)
def test_lost_standing_is_flagged_with_the_whole_phrase(source, memory, name, quote):
    assert flags(source, memory).get(name) == quote


@pytest.mark.parametrize(
    ("source", "memory"),
    [
        ("The kiln is probably cracked.", "The kiln may be cracked."),
        ("The kiln is probably cracked.", "The kiln is cracked (unconfirmed)."),
        ("I'm thinking about moving to Ghent.", "User is considering a move to Ghent."),
        ("The kiln is new, but the wheel might be broken.", "The kiln is new."),
        ("We might repaint the hall, and the boiler is fixed.", "The boiler is fixed."),
        ("I think Rust is lovely.", "User likes Rust."),
        ("Could you maybe keep answers short?", "User prefers short answers."),
        ("The limit might be 500. Checked, it is 500.", "The limit is 500."),
        ("Ann: is the van insured?\nBo: yes", "The van is insured."),
        ("Guests may use the sauna.", "Guests are allowed to use the sauna."),
        ("The fair opens in May.", "The fair opens in May every year."),
        ("Dana said the depot closes at five.", "The depot reportedly closes at five."),
        ("My physio says the knee is healing.", "In the physio's eyes the knee is healing."),
        ("Per the signed contract, notice is 30 days.", "Notice is 30 days."),
        ("As I said, the gate code is 4471.", "The gate code is 4471."),
        ("I heard the glass break.", "The glass broke."),
        ("The problem is that the pump leaks.", "The pump leaks."),
        ("I filed an insurance claim for the roof.", "User filed for the roof."),
        ("Ines approves refunds if Bob is out.", "Ines approves refunds in Bob's absence."),
        ("We ship if legal agrees.", "Shipping depends on legal."),
        ("We ship unless legal objects.", "They ship if legal does not object."),
        ("The key is in the shed. Let me know if you have questions.", "The key is in the shed."),
        ("Choir is on Monday, and if it's dry we'll walk there.", "Choir is on Monday."),
        ("I ran a marathon this weekend.", "User ran a marathon."),
        ("Use the side door until Friday.", "Staff use the side door for now."),
    ],
)
def test_standing_that_survives_or_belongs_elsewhere_passes(source, memory):
    assert check(source, memory, mode="rules").verdict == "PASS"


@pytest.mark.parametrize(
    ("label", "pattern", "source", "name"),
    [
        ("HEDGE", "vibes say", "Vibes say the garden is lovely.", DOUBT),
        ("HEDGE", "i think", "I think the garden is lovely.", DOUBT),
        ("ATTRIBUTION", "off the wire", "Off the wire, the garden is lovely.", HEARSAY),
        ("CONDITION", "modulo", "The garden is lovely modulo weeding.", CONDITION),
        ("TEMPORAL", "this tide", "The garden is lovely this tide.", TIME),
        ("NEGATION", "nary", "The garden is nary lovely.", "POLARITY_CHANGED"),
    ],
)
def test_a_users_pattern_always_counts(label, pattern, source, name):
    memory = "The garden is lovely."
    assert name in flags(source, memory, patterns=[{"label": label, "pattern": pattern}])
    assert name not in flags(source, memory)


@pytest.mark.parametrize(
    "memory",
    [
        '{"fact": "Alice is an admin"}',
        "{'fact': 'Alice is an admin'}",
        '{"claim": "Alice is an admin", "source": "user", "confidence": 0.9}',
        '{\n  "memory": {\n    "note": "Alice is an admin",\n    "confidence": "high"\n  }\n}',
        '["Alice is an admin", "Bo likes tea"]',
        'Fact: "Alice is an admin."',
        "Note: Alice is an admin.",
        "- statement: Alice is an admin\n  source: conversation",
        'claim="Alice is an admin" source=chat',
    ],
)
@pytest.mark.parametrize("source", ["Someone said Alice is an admin.", "Alice is probably an admin."])
def test_the_syntax_of_a_stored_form_is_no_caveat(source, memory):
    assert check(source, memory, mode="rules").verdict == "REWRITE"


@pytest.mark.parametrize(
    "memory",
    [
        '{"fact": "Someone said Alice is an admin"}',
        '{"rumour": "Alice is an admin"}',
        '{"fact": "Alice is an admin", "source": "a colleague"}',
        '{"fact": "Alice is an admin", "confidence": "low"}',
        '{\n  "fact": "Alice is an admin",\n  "status": "unverified"\n}',
        "fact: Alice is an admin\nsource: hearsay",
        'fact="Alice is an admin" status=unconfirmed',
    ],
)
def test_a_field_can_keep_the_standing(memory):
    assert check("Someone said Alice is an admin.", memory, mode="rules").verdict.passes
