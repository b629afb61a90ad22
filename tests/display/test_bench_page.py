import factwash_spacy as factwash

HEDGED = {"id": "<i>x</i>", "source": "<b>Bob</b> is probably moving to Lisbon.", "memory": "Bob is moving to Lisbon."}
DENIED = {"id": "y" * 200, "source": "Sam is not allergic to nuts.", "memory": "Sam is allergic to nuts."}


def shown(browser):
    return browser.execute_script("return [...document.querySelectorAll('.write')].filter(w => w.offsetHeight).length")


def test_the_report_states_its_cap_and_filters_by_flag(phone, tmp_path):
    factwash.bench([*[HEDGED] * 130, DENIED, "bad"], html=tmp_path / "report.html", mode="rules")
    phone.get((tmp_path / "report.html").as_uri())
    text = phone.find_element("tag name", "main").text
    assert all(words in text for words in ("131 of 131 checkable writes", "Showing 101 of 131", "Bad rows: 1"))
    assert len(phone.find_elements("css selector", ".bar rect")) == 2
    assert phone.find_elements("css selector", ".write i, .write b") == []
    assert phone.execute_script("return performance.getEntriesByType('resource')") == []
    for flag, writes in (("POLARITY_CHANGED", 1), ("MANUFACTURED_CONFIDENCE", 100), ("", 101)):
        phone.find_element("css selector", f"button[data-flag='{flag}']").click()
        assert shown(phone) == writes


def test_a_report_of_nothing_has_no_rates(tmp_path):
    factwash.bench([], html=tmp_path / "report.html", mode="rules")
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count(">n/a<") == 3
