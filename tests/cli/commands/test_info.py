def test_info_json_has_sizes_and_ranks(run_skeleta, samples):
    result = run_skeleta("info", samples / "astronomer.pcfg", "--format", "json")
    expected = {"start": "S", "nonterminals": 8, "rules": 13, "terminals": 6, "ranks": [1, 2]}
    assert result.json == expected
