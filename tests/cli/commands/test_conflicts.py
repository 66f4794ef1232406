from inline_snapshot import snapshot

from tests.conftest import CommandResult

SUM = "%token NUM\n%%\nsum: sum '+' sum | NUM;\n"


def test_conflicts_prints_example_and_trees(run_skeleta, write_file):
    assert run_skeleta("conflicts", write_file("g.y", SUM)) == snapshot(
        CommandResult(
            exit_code=1,
            stdout="""\
6 LALR(1) states, 1 shift/reduce and 0 reduce/reduce conflicts
1 ambiguous, over token sequences

1. shift/reduce on `'+'`
   reduce  sum: sum '+' sum •  (line 3)
   shift   sum: sum • '+' sum  (line 3)
   example: NUM + NUM • + NUM
   a real ambiguity: the example has two parse trees

   Tree 1: reduce
               sum
        ┌───────┼───┐
       sum      │   │
    ┌───┼───┐   │   │
   sum  │  sum  │  sum
    │   │   │   │   │
   NUM  +  NUM  +  NUM

   Tree 2: shift
       sum
    ┌───┼───────┐
    │   │      sum
    │   │   ┌───┼───┐
   sum  │  sum  │  sum
    │   │   │   │   │
   NUM  +  NUM  +  NUM
""",
            stderr="",
        )
    )


def test_conflicts_json(run_skeleta, write_file):
    assert run_skeleta("conflicts", write_file("g.y", SUM), "--format", "json").json == snapshot(
        {
            "states": 6,
            "shift_reduce": 1,
            "reduce_reduce": 0,
            "conflicts": [
                {
                    "kind": "shift/reduce",
                    "token": "+",
                    "rules": [
                        {
                            "rule": "sum: sum '+' sum",
                            "line": 3,
                            "action": "reduce",
                            "item": "sum: sum '+' sum •",
                        },
                        {
                            "rule": "sum: sum '+' sum",
                            "line": 3,
                            "action": "shift",
                            "item": "sum: sum • '+' sum",
                        },
                    ],
                    "example": "NUM + NUM + NUM",
                    "ambiguous": True,
                    "state": 5,
                    "sentences": [{"words": ["NUM", "+", "NUM", "+", "NUM"], "position": 3}],
                }
            ],
        }
    )


def test_conflicts_succeeds_if_resolved_or_expected(run_skeleta, write_file):
    result = run_skeleta("conflicts", write_file("g.y", f"%left '+'\n{SUM}"))
    assert result == (0, "6 LALR(1) states, no conflict\n", "")
    assert run_skeleta("conflicts", write_file("g.y", f"%expect 1\n{SUM}")).exit_code == 0
    assert run_skeleta("conflicts", write_file("g.y", f"%expect 2\n{SUM}")).exit_code == 1


def test_conflicts_ll1(run_skeleta):
    assert run_skeleta("conflicts", "-", "--ll1", stdin="S -> S 'a' | 'b'") == snapshot(
        CommandResult(
            exit_code=1,
            stdout="""\
1 LL(1) conflict
1 not ambiguous

1. first/first on `'b'`
   predict S -> • S 'a'  (line 1)
   predict S -> • 'b'  (line 1)
   example to predict `S -> S 'a'`: • b a
   example to predict `S -> 'b'`: • b
   not an ambiguity: the parser only needs more lookahead or context
""",
            stderr="",
        )
    )


def test_conflicts_is_undecided_without_time(run_skeleta, write_file):
    assert run_skeleta("conflicts", write_file("g.y", SUM), "--budget", "0").exit_code == 3
