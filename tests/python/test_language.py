"""`Ruleset.prompt` and `Ruleset.score`."""

import random

import numpy as np
import pytest
from test_space import in_both_plays, in_every_game

import nim_runner as nim


@pytest.mark.parametrize(
    "text",
    [
        "MOVE: 0 2",
        "The XOR is 2, so...\n\n**MOVE:** `0 2`\n",
        "**Move**: [0, 2].",
        "move：(0,2)",
        "MOVE:\n```\n0 2\n```",
        "MOVE: 1 1\nNo, wait.\nMOVE: 0 2\nThe reason for this move: 3 xor 4 xor 5 = 2",
        "MOVE: 0 2\nAs asked, that has the form\nMOVE: heap take",
        "MOVE: heap 0, take 2",
        "MOVE: heap=0 take=2",
        "MOVE: Heap: 0, Take: 2",
        "MOVE: take 2 stones from heap 0, leaving 1",
        "MOVE: 0 2 (then if they take 4 from heap 1, I take 4 from heap 2)",
        "MOVE: 0 2 1",
        "MOVE: 0 2\nHeaps after the move: [1, 4, 5]",
        "Try: take 1 from heap 1. That fails.\nMOVE: 2 from heap 0",
        "MOVE: heap 0, 2 stones",
        "MOVE: 0 take 2",
        "MOVE 0 2",
        "**Move:** Remove two stones from heap 0",
        "MOVE: heap take\n0 2",
        "The XOR is 2. MOVE: 0 2",
        "<think>take 1 from heap 1 fails.</think><answer>0 2</answer>",
        "MOVE: 1 1 looks good</think>\nMOVE: 0 2",
        "We could take 1 from heap 2, but that fails.\nThe final answer is $\\boxed{(0, 2)}$.",
        r"First I had \boxed{1 1}, but the answer is \boxed{0 2}",
        r"\boxed{\text{MOVE:}\; 0 \quad 2}",
        r"\text{MOVE}:\;0\;2",
        r"<answer>It is \boxed{0 2}</answer>",
        "<answer>Take 2 stones from heap 0.</answer>",
        '{"heap": 0, "take": 2}',
        '```json\n{\n "why": "not 1 1",\n "move": {"take": 2, "heap": 0}\n}\n```',
        "MOVE: 0 2 (2 stones from heap 0)",
        "MOVE: 0 2, which makes the XOR 0.",
        r"$\boxed{\text{MOVE: } 0\ 2}$",
        r"MOVE: \boxed{0, 2}",
        "<answer>MOVE: 0 2</answer>",
        '{"move": [0, 2]}',
        " 0 2\r\n",
    ],
)
def test_the_last_move_is_read_however_it_is_written(text):
    score = nim.Ruleset().score([3, 4, 5], text)
    assert (score.grade, score.move) == ("winning", [0, 2])


@pytest.mark.parametrize(
    ("grade", "texts"),
    [
        (
            "mistake",
            [
                "MOVE: 0 2\nMOVE: 2 5",
                "I could take 2 from heap 0, but no.\nMOVE: take all from heap 1",
                "MOVE: none",
                r"<think>MOVE: 0 2</think>So: \boxed{2\ 1}",
            ],
        ),
        (
            "illegal",
            ["MOVE: 3 1", "MOVE: 0 4", "MOVE: 0 0", "MOVE: 0 -2", "MOVE: 0 " + "9" * 5000, "MOVE: 0 1 1"],
        ),
        (
            "unparsed",
            [
                None,
                "",
                "MOVE:",
                "MOVE: 2",
                "MOVE: 0 2.5",
                "MOVE: 0 2 or 1 1",
                "MOVE: 0 2\nNo.\nMOVE: something from heap 1",
                "MOVE: 0 2 1 1 2",
                "I have 0 2 spare",
                "From heap 0, take 2.",
                "Do not take 2 from heap 0.",
                "Do not play MOVE: 0 2",
                "MOVE: do not take 2 from heap 0",
                "MOVE: 0 2 is wrong",
                "MOVE: 0 2?",
                "If I play MOVE: 0 2 I lose.",
                "Suppose MOVE: 0 2. Then the",
                "MOVE: 0 1-2",
                "MOVE: 0 2 to 3",
                "MOVE: 0 2 if I must, otherwise 1 1",
                '[{"heap": 1, "take": 1},\n{"heap": 0, "take": 2}]',
                "<|channel|>analysis<|message|>MOVE: 0 2<|end|><|channel|>final<|message|>I resign",
                "MOVE: 0 2\nMOVE:",
                "MOVE: 0 2; 1 1; 2 3",
                "MOVE: 0 2, 1 1",
                "MOVE: 0 2 / 1 1",
                "MOVE: 0 2 and take 1 from heap 1",
                "MOVE: 0 2\nor 1 1",
                "MOVE: 1 1 MOVE: 0 2",
                "MOVE: Heap 0 (3 stones), take 2",
                "MOVE: reduce heap 0 to 2",
                "MOVE: heap 0 -> 2",
                "MOVE: heap 0 has 2",
                r"\boxed{1 1} or \boxed{0 2}",
                r"\boxed{1 1}, \boxed{0 2}",
                r"\boxed{0 2} so \boxed{1",
                "<answer>0 2\n1 1</answer>",
                "<answer>0 2",
                '{"move": [[0, 2], [1, 1]]}',
                '{"move": [1, 1], "heap": 0, "take": 2}',
                "<think>MOVE: 0 2</think>",
                "<THINK>MOVE: 0 2\nNo, wait. Let me check the second",
                "MOVE: 0 2</think>I give up.",
                "\ud83d",
            ],
        ),
    ],
)
def test_what_is_not_a_winning_move_is_told_apart(grade, texts):
    assert [nim.Ruleset().score([3, 4, 5], text).grade for text in texts] == [grade] * len(texts)


@pytest.mark.parametrize(
    ("rules", "heaps", "text", "move"),
    [
        ("wythoff", [3, 4], "MOVE: take 2 from heap 0 and take 2 from heap 1", [0, 2, 1, 2]),
        ("wythoff", [3, 4], "MOVE: take 2 from each heap", [0, 2, 1, 2]),
        ("wythoff", [3, 4], "MOVE: take 2 from heap 0 and 1 from heap 1", None),
        ("kayles", [5], "MOVE: take 1 from heap 0 and split it into 2 and 2", [0, 1, 2]),
        ("kayles", [5], "MOVE: 0 1 (split 2 and 2)", [0, 1, 2]),
        ("kayles", [5], "MOVE: heap 0 take 1 2", [0, 1, 2]),
        ("grundy", [5], "MOVE: split heap 0 into 1 and 4", [0, 0, 1]),
        ("fibonacci", [20], "MOVE: 2", [0, 2]),
        ("staircase", [0, 2, 3], "MOVE: move 2 down from stair 1.", [1, 2]),
    ],
)
def test_no_part_of_a_longer_move_is_dropped(rules, heaps, text, move):
    assert nim.Ruleset(rules).score(heaps, text).move == move


@in_both_plays
@in_every_game
def test_every_move_gets_the_grade_of_the_space_and_the_prompt_gets_none(rules, starts, play):
    game = nim.Ruleset(rules, play)
    space = game.space(starts[:1])
    for row in np.flatnonzero(space.legal.any(axis=1)):
        heaps = space.positions[row]
        assert game.score(heaps, game.prompt(heaps)).grade == "unparsed"
        for move, is_legal, is_winning in zip(space.moves, space.legal[row], space.winning[row]):
            otherwise = "mistake" if space.wins[row] else "hopeless"
            expected = "winning" if is_winning else otherwise if is_legal else "illegal"
            is_empty_split = len(move) == 3 and heaps[move[0]] == move[1] + move[2]
            if not is_empty_split:
                assert game.score(heaps, "MOVE: " + " ".join(map(str, move))).grade == expected


def test_only_a_winning_move_or_a_true_claim_that_there_is_none_is_correct():
    game = nim.Ruleset()
    assert "the word none" in game.prompt([2, 2])
    answers = [(heaps, text) for heaps in ([2, 2], [1, 2]) for text in ("MOVE: none", "MOVE: 1 1")]
    assert [game.score(*answer).correct for answer in answers] == [True, False, False, True]


def test_a_prompt_says_what_its_game_needs():
    prompt = nim.Ruleset("nim", "misere").prompt([1, 2])
    assert "last move loses" in prompt and "Heap 0 has 1 stone.\nHeap 1 has 2 stones." in prompt
    assert "\nMOVE: heap take\n" in prompt
    assert nim.Ruleset("take:3").score(9, nim.Ruleset("take:3").prompt(9)).grade == "unparsed"
    assert "at most 19" in nim.Ruleset("fibonacci").prompt(20)
    assert "take is 0" in nim.Ruleset("grundy").prompt([7]) and "take is 0" in nim.Ruleset("lasker").prompt(
        [7]
    )
    assert "take is 0" not in nim.Ruleset("kayles").prompt([7])
    assert "word both" in nim.Ruleset("wythoff").prompt([3, 3])
    assert nim.Ruleset("wythoff").score([3, 3], "MOVE: both 3").grade == "winning"
    with pytest.raises(ValueError, match="no move"):
        nim.Ruleset().prompt([0, 0])


def test_no_text_raises():
    pieces = [
        *"0123456789-.:,\n\\ \0é٣²\udc80",
        "MOVE:",
        "take",
        "heap",
        "both",
        "left",
        "\\boxed{",
        "}",
        "<answer>",
        "</answer>",
        "</think>",
        "9" * 19,
        "4294967296",
    ]
    draw = random.Random(1)
    grades = set()
    for game in nim.Ruleset("kayles"), nim.Ruleset("wythoff"):
        for _ in range(5_000):
            text = draw.choice(["", " "]).join(draw.choices(pieces, k=draw.randrange(12)))
            grades.add(game.score([3, 4], draw.choice(["", "MOVE:"]) + text).grade)
        for piece in "MOVE:", "take ", "MOVE:\n", "1 ", "{", "\\boxed{", "<answer>", "<think>", '{"a":':
            assert game.score([3, 4], piece * 100_000).grade == "unparsed"
    assert {"illegal", "unparsed", "mistake"} <= grades
