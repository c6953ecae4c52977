"""The task for Inspect, with its mock model."""

import re
from collections import Counter

import pytest

import nim_runner as nim

inspect_ai = pytest.importorskip("inspect_ai")


def evaluate(answer, epochs=1, stop_reason="stop", **arguments):
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def reply(messages, *_):
        heaps = [int(size) for size in re.findall(r"has (\d+) stone", messages[-1].text)]
        output = ModelOutput.from_content("mockllm", answer(heaps), stop_reason)
        # Without a usage, the mock model downloads a tokenizer to count with.
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return output

    model = get_model("mockllm/model", custom_outputs=reply, memoize=False)
    [log] = inspect_ai.eval("nim_runner/best_move", model, task_args=arguments, epochs=epochs, display="none")
    assert log.status == "success", log.error
    return log, {
        metric.name: metric.value for score in log.results.scores for metric in score.metrics.values()
    }


@pytest.mark.parametrize("rules", ["nim", "kayles", "wythoff"])
def test_best_play_gets_everything_right(rules):
    def best(heaps):
        move = nim.solve(heaps, rules=rules, play="misere").winning_moves[-1]
        return "Let me think.\nMOVE: " + " ".join(map(str, move))

    log, metrics = evaluate(best, rules=rules, play="misere", size=8, count=12)
    assert len({tuple(sample.metadata["heaps"]) for sample in log.samples}) == 12
    assert metrics["accuracy"] == 1 and metrics["mistake"] == metrics["illegal"] == metrics["unparsed"] == 0


def test_failures_are_counted_apart_and_accuracy_by_depth():
    # With two heaps of Nim, the smaller heap h makes the depth 2h + 1.
    def fading(heaps):
        tallest = heaps.index(max(heaps))
        right = f"MOVE: {tallest} {max(heaps) - min(heaps)}"
        return [right, f"MOVE: {1 - tallest} 1", "MOVE: 5 5", "No idea."][min(heaps)]

    log, metrics = evaluate(fading, epochs=2, heaps=2, size=4, count=8, seed=1)
    assert Counter(sample.metadata["depth"] for sample in log.samples) == {1: 4, 3: 4, 5: 4, 7: 4}
    assert [metrics[name] for name in ("accuracy", "mistake", "illegal", "unparsed")] == [0.25] * 4
    assert [metrics[f"depth_{depth}"] for depth in (1, 3, 5, 7)] == [1, 0, 0, 0]


def test_an_answer_that_ended_at_the_limit_on_tokens_is_never_right():
    _, metrics = evaluate(lambda heaps: f"MOVE: 0 {heaps[0]}", stop_reason="max_tokens", heaps=1, count=3)
    assert [metrics[name] for name in ("accuracy", "cut_off", "unparsed")] == [0, 1, 0]


def test_the_seed_decides_the_positions():
    from nim_runner._inspect import best_move

    first, again, other = ([sample.input for sample in best_move(seed=seed).dataset] for seed in (1, 1, 2))
    assert first == again != other and len(set(first)) == 100
    with pytest.warns(nim.RunnerWarning, match="only 2 of these"):
        best_move(heaps=1, size=2)
