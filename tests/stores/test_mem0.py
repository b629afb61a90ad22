def test_bare_mem0_stores_a_rumour_as_fact(bare_mem0, scripted_llm):
    scripted_llm.extracts("Alice has admin access.")
    added = bare_mem0.add("Rumor has it Alice has admin access.", user_id="u")
    assert [one["memory"] for one in added["results"]] == ["Alice has admin access."]
