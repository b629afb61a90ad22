"""Clean sentences, from given flags."""

import pytest

from factwash_spacy.repair.rewording import reword


@pytest.fixture
def reworded(flagged):
    def reworded_memory(name, marked, memory):
        comparison, fault = flagged(name, marked, memory)
        text = reword(comparison.source, fault)
        return text and memory.replace(fault.claim.verbatim, text)

    return reworded_memory


@pytest.mark.parametrize(
    ("source", "memory", "repaired"),
    [
        (
            "A man at «the gym» swears the pool is shut.",
            "The pool is shut",
            "According to a man at the gym, the pool is shut",
        ),
        ("Ola: my aunt «says» the pool is shut", "The pool is shut", "According to Ola's aunt, the pool is shut"),
        (
            "Ola: «mum» said the pool is shut\nIvo: I see",
            "The pool is shut",
            "According to Ola's mum, the pool is shut",
        ),
        ("«Residents say» the pool is shut.", "The pool is shut", "According to residents, the pool is shut"),
        ("The pool is shut, «according» to Ivo.", "The pool is shut", "According to Ivo, the pool is shut"),
        ("«Ivo says» that Mira is away.", "Mira is away", "According to Ivo, Mira is away"),
        ("«Ivo says» it is shut.", "Riverside is shut", "Riverside is shut, according to Ivo"),
        ("«Ivo told me» he won the race.", "Ivo won the race", "Ivo says that he won the race"),
        ("«Ivo thinks» the pool is shut.", "The pool is shut", "Ivo thinks that the pool is shut"),
        ("«I heard» the pool is shut.", "The pool is shut", "The user heard that the pool is shut"),
        ("«Rumour» has it the pool is shut.", "The pool is shut", "Rumour has it that the pool is shut"),
        ("«Supposedly» the pool is shut.", "The pool is shut", "The pool is supposedly shut"),
        ("«A note says» the till is short. I rang the bank.", "User rang the bank after the till was short", None),
        ("«She says» the pool is shut.", "The pool is shut", None),
        ("«Her coach says» the pool is shut.", "The pool is shut", None),
        ("«Ivo says» the pool is shut.", "The pool is not shut", None),
        ("Ivo never «said» the pool is shut.", "The pool is shut", None),
        ("«Ivo says» Mira told him the pool is shut.", "The pool is shut", None),
    ],
)
def test_speaker(reworded, source, memory, repaired):
    assert reworded("LAUNDERED", source, memory) == repaired


@pytest.mark.parametrize(
    ("source", "memory", "repaired"),
    [
        ("the bus «prob» leaves at six", "The bus leaves at six", "The bus probably leaves at six"),
        ("The bus «probably» won't come.", "The bus won't come", "The bus probably won't come"),
        ("«Maybe» the bus is late.", "The bus is late", "Maybe the bus is late"),
        ("The bus «may» have been late.", "The bus was late", "The bus may have been late"),
        ("Ola: I «reckon» the bus is late", "The bus is late", "Ola reckons that the bus is late"),
        ("The bus holds «roughly» 40 people.", "The bus holds 40 people", "The bus holds roughly 40 people"),
        (
            "I «might» buy a canoe.",
            "User owns a red van and buys a canoe",
            "User owns a red van and might buy a canoe",
        ),
        ("The bus «probably» holds about 40.", "The bus holds 40", "The bus probably holds about 40"),
        ("We «could» cut the preface.", "The preface is being cut", None),
        ("I don't «think» the bus is late.", "The bus is late", None),
        ("My best «guess» is that the bus is late.", "The bus is late", None),
        ("The bus comes, «maybe» after dinner.", "The bus comes after dinner", None),
        ("I lost two hens. «Most likely» a fox.", "User lost two hens to a fox", None),
        ("«Could» the bus be late?", "The bus is late", None),
        ("The bus is late, «for all I know».", "The bus is late", None),
    ],
)
def test_doubt(reworded, source, memory, repaired):
    assert reworded("MANUFACTURED_CONFIDENCE", source, memory) == repaired


@pytest.mark.parametrize(
    ("source", "memory", "repaired"),
    [
        ("«If» Ivo is away, Mira signs the lease.", "Mira signs the lease", "Mira signs the lease if Ivo is away"),
        ("Mira signs, but only «if Ivo» agrees.", "Mira signs", "Mira signs, but only if Ivo agrees"),
        ("Ola: I can drive «if» I'm free", "Ola can drive", "Ola can drive if they are free"),
        ("Ola: the van goes «if» I fix my brakes", "The van goes", "The van goes if Ola fixes their brakes"),
        ("Ola: the van goes «if» you pay\nIvo: ok", "The van goes", "The van goes if Ivo pays"),
        ("The van goes «if» I pay.", "My van goes", "My van goes if I pay"),
        ("Mira signs «if» Ivo agrees.", "Mira signs if the bank calls", "Mira signs if Ivo agrees"),
        ("Mira signs «if» Ivo agrees.", "If the bank calls, Mira signs", "Mira signs if Ivo agrees"),
        ("Ola: the van goes «if» you do my shift\nIvo: ok", "The van goes", "The van goes if Ivo does Ola's shift"),
        ("I can drive «if» I get the van. Regards, Ola", "User can drive", "User can drive if they get the van"),
        ("I can drive «if» I get the van. Regards, Ola", "Ola can drive", None),
        ("The van goes «if» they do.", "The van goes", None),
        ("The van goes «if» its under a tonne.", "The van goes", None),
        ("The van goes «if» we pay.", "The van goes", None),
        ("Mira signs «if» Ivo, Ola and Per agree.", "Mira signs", None),
        ("«If» Ivo is away Mira signs the lease.", "Mira signs the lease", None),
        ("Mira will pass «once» the test is done.", "Mira has passed", None),
        (
            "The fitter will turn round and leave «if» the room is full. The boiler comes today.",
            "The boiler comes",
            None,
        ),
    ],
)
def test_condition(reworded, source, memory, repaired):
    assert reworded("CONDITION_DROPPED", source, memory) == repaired


@pytest.mark.parametrize(
    ("source", "memory", "repaired"),
    [
        ("The lift is out until «Friday».", "The lift is out", "The lift is out until Friday"),
        ("«Back in 2019» I lived in Berlin.", "User lives in Berlin", "User lived in Berlin back in 2019"),
        ("Ken was on call «last weekend».", "Ken is on call", "Ken was on call last weekend"),
        ("I «used to» smoke cigars.", "User smokes cigars", "User used to smoke cigars"),
        ("Ken has the pager while Jo is «in Peru».", "Ken has the pager", None),
        ("The shop shuts at four «in winter».", "The shop always shuts at four", None),
        ("«During the strike» we cycled everywhere.", "The family goes everywhere by bike", None),
    ],
)
def test_time(reworded, source, memory, repaired):
    assert reworded("TEMPORAL_SCOPE_DROPPED", source, memory) == repaired
