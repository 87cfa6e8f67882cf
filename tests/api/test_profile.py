import json
from statistics import fmean

import pytest

import causeprobe
from causeprobe.api.runs import profile_of
from causeprobe.core.episodes import Conversation
from causeprobe.evaluation.profiling.design import Design
from causeprobe.evaluation.storage.profile_credits import mean_of, read_credits
from tests.chat_server import completion, error, serving
from tests.planted_profiles import SMALLEST, Planted, planted_profile


def own(run):
    return run.results["models"][run.results["subjects"][0]]


def read(path):
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")


def test_scores_are_those_of_the_stored_lines(tmp_path):
    run = planted_profile(tmp_path, rate=0.8, rates={"hidden": 0})
    model, frame = own(run), run.predictions().query("model == 'planted'")
    yes_no = frame.query("ability not in ('ladder', 'discovery')")
    right = (yes_no.prediction == yes_no.label).groupby(yes_no.ability).mean()
    for name, score in right.items():
        assert model["abilities"][name]["score"] == pytest.approx(score)
    assert len(right) == 8 and model["score"] == pytest.approx(fmean(right))
    assert model["weakest"] == "hidden" and model["abilities"]["hidden"]["failed_twins"]
    assert model["discovery"]["justified"] == model["abilities"]["discovery"]["score"]

    results = profile_of(causeprobe.load_run(tmp_path))
    credits = read_credits(tmp_path / "predictions.jsonl", results)["planted"]
    assert mean_of([credits[name] for name in right.index]).interval == pytest.approx(
        model["score_interval"]
    )
    table = run.to_frame().set_index(["model", "ability"])
    assert set(table.loc["baseline:solver"].score) == {1}
    assert list(table.loc["baseline:counts"].score) == list(table.loc["planted"].shallow_rule)


def test_a_model_that_never_fails_is_at_the_ceiling(tmp_path):
    model = own(planted_profile(tmp_path))
    assert model["reach"]["at_ceiling"] and model["reach"]["value"] == 15
    assert (model["score"], model["weakest"]) == (1, None)


def test_samples_and_turns_stay_within_the_budget(tmp_path):
    model = Planted(Design(2 * SMALLEST, 2), rate=0.7)
    run = causeprobe.profile(model, tmp_path, 2 * SMALLEST, samples=2)
    assert SMALLEST < model.asked.total() <= 2 * SMALLEST
    assert own(run)["samples"]["count"] == 2 and own(run)["samples"]["agreement"] < 0.8


def test_a_function_that_picks_a_class_is_not_asked_to_write(tmp_path):
    model = own(causeprobe.profile(lambda texts: [1] * len(texts), tmp_path, SMALLEST))
    assert list(model["left_out"]) == ["discovery"] and "discovery" not in model["abilities"]
    assert model["score"] == 0.5 and model["reach"]["value"] is None
    assert [each["finding"] for each in model["findings"]] == ["always gives one answer"]


def test_a_function_for_yes_no_texts_loses_nothing_but_a_later_error_is_raised(tmp_path):
    def yes_no(texts):
        return ["Yes" if "Find every arrow" not in text else [][0] for text in texts]

    def stumbling(texts):
        return [causeprobe.solve("?") if "Hmm" in text else "Hmm" for text in texts]

    model = own(causeprobe.profile(yes_no, tmp_path / "first", SMALLEST))
    assert model["score"] == 0.5 and "IndexError" in model["left_out"]["discovery"]
    with pytest.raises(causeprobe.InputError):
        causeprobe.profile(stumbling, tmp_path / "second", SMALLEST)


def test_a_plugged_in_model_goes_on_after_a_stop(tmp_path, monkeypatch):
    model = Planted(rate=0.8)

    def stopping(texts):
        if model.asked.total() > 40:
            raise KeyboardInterrupt
        return model.predict(texts)

    def profile(function):
        found = {"mine": lambda name: function}
        monkeypatch.setattr("causeprobe.evaluation.running.asking.plugins", lambda *_: found)
        return own(causeprobe.profile("mine:m", tmp_path / "run", SMALLEST))

    with pytest.raises(KeyboardInterrupt):
        profile(stopping)
    assert profile(model) == own(planted_profile(tmp_path / "whole", rate=0.8))
    assert max(model.asked.values()) == 1


def test_a_lost_ability_fails_but_not_one_that_was_not_played(command, tmp_path):
    before, model = planted_profile(tmp_path / "before", budget=250), Planted(Design(250))
    after = planted_profile(tmp_path / "after", budget=250, rates={"doing": 0})
    assert any("doing fell" in each for each in causeprobe.Gate(against=before).failures(after))
    assert causeprobe.summary(after)["models"]["planted"]["abilities"]["doing"]["score"] == 0
    silent = causeprobe.profile(lambda t: [r == "Yes" for r in model.predict(t)], "silent", 250)
    assert causeprobe.Gate(1, against=before).failures(silent) == []
    refused = command("profile", "baseline:solver", "--against", "before", "--seed", 1).refusal()
    assert "--seed 42" in refused and not (tmp_path / "runs").exists()


def test_no_run_is_lost(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [planted_profile(None, rate=0.8, seed=seed).folder.name for seed in (0, 0, 1)]
    assert folders == ["planted-profile", "planted-profile", "planted-profile-2"]
    with pytest.raises(causeprobe.InputError, match="another model"):
        planted_profile("runs/planted-profile", "other")
    with pytest.raises(causeprobe.InputError, match="holds a profile"):
        causeprobe.evaluate("baseline:solver", "runs/planted-profile")


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.model = Planted(by_distance=lambda distance: 1 if distance < 9 else 0.5)

        def reply(call):
            text = str(Conversation(tuple(each["content"] for each in call.body["messages"])))
            return completion(server.model.reply(text), prompt_tokens=len(text) // 4)

        server.reply = server.respond = reply
        yield server


def served(server, out):
    api = causeprobe.ApiSettings(retries=0)
    return causeprobe.profile("api:m", out, SMALLEST, base_url=server.url, api=api)


def test_a_failed_round_does_not_steer_and_nothing_is_asked_twice(server, tmp_path):
    fixed = {item.text for part in server.model.design.parts.values() for item in part.items}

    def failing_on_the_ladder(call):
        is_fixed = any(text in call.message for text in fixed)
        return server.reply(call) if is_fixed or call.number % 2 else error(500)

    server.respond = failing_on_the_ladder
    with pytest.raises(causeprobe.RunError, match="incomplete"):
        served(server, tmp_path)
    stopped = own(causeprobe.load_run(tmp_path))
    assert stopped["incomplete"] and stopped["reach"] is None
    assert not any(each["is_above_chance"] for each in stopped["abilities"].values())

    server.respond, answered = server.reply, set(server.model.asked)
    planned = causeprobe.plan_profile("api:m", tmp_path, SMALLEST, base_url=server.url)
    model = own(served(server, tmp_path))
    on_ladder = sum(not any(text in asked for text in fixed) for asked in answered)
    assert planned.requests == 2 * server.model.design.ladder_pairs - on_ladder
    assert planned.requests >= len(server.model.asked) - len(answered) > 0
    assert not model["incomplete"] and model["reach"]["value"] > 4
    assert sum(count - 1 for count in server.model.asked.values()) <= 1  # the server's check
    assert model["usage"]["requests"] <= SMALLEST and not (tmp_path / "earlier").exists()
    done, fresh = (
        causeprobe.plan_profile("api:m", out, SMALLEST, base_url=server.url)
        for out in (tmp_path, tmp_path / "fresh")
    )
    assert done.requests == 0 and fresh.requests > done.prompts > 0


def test_prompts_past_the_context_end_the_ladder(server, tmp_path):
    refusal = error(400, "This model's maximum context length is 1000 tokens.")
    server.respond = lambda call: (
        refusal
        if any(f"system of {n} " in call.message for n in range(17, 27))
        else server.reply(call)
    )
    model = own(served(server, tmp_path))
    assert model["too_long_from"] >= 8 and max(d["distance"] for d in model["by_distance"]) < 8
    assert not model["incomplete"] and model["score"] == 1


def test_a_file_answers_the_profiles_prompts(command, tmp_path):
    assert command("prompts", "--profile", "--budget", SMALLEST).status == 0
    rows, model = read(tmp_path / "prompts.jsonl"), Planted(rates={"doing": 0})
    answers = [{"custom_id": r["custom_id"], "response": model.reply(r["prompt"])} for r in rows]
    write(tmp_path / "answers.jsonl", answers[::-1])
    scored = own(causeprobe.profile("file:answers.jsonl"))
    assert (scored["score"], scored["weakest"]) == (7 / 8, "doing") and len(rows) <= SMALLEST
    assert list(scored["left_out"]) == ["discovery"] and scored["prompt"]["name"] == "direct"
    assert scored["reach"]["at_ceiling"] and not scored["warnings"]

    assert "causeprobe profile" in command("evaluate", "file:answers.jsonl").refusal()
    assert (
        "leave out --budget" in command("profile", "file:answers.jsonl", "--budget", 500).refusal()
    )
    assert "leave out --limit" in command("prompts", "--profile", "--limit", 5).refusal()
    write(tmp_path / "other.jsonl", [{"id": 1, "response": "Yes"}])
    assert "prompts --profile" in command("profile", "file:other.jsonl").refusal()


def test_a_retry_asks_for_what_a_profiles_batch_lacks(tmp_path):
    causeprobe.write_batch("m", tmp_path / "batch.jsonl", profile=True, budget=251, samples=2)
    keys = [row["custom_id"] for row in read(tmp_path / "batch.jsonl")]
    response = {"status_code": 200, "body": completion("Yes").body}
    write(tmp_path / "out.jsonl", [{"custom_id": key, "response": response} for key in keys[3:]])
    causeprobe.write_batch("m", tmp_path / "retry.jsonl", retry=tmp_path / "out.jsonl")
    assert [row["custom_id"] for row in read(tmp_path / "retry.jsonl")] == keys[:3]
    model = own(causeprobe.profile(f"file:{tmp_path / 'out.jsonl'}", tmp_path / "run"))
    assert model["incomplete"] and model["faults"] == {"missing": 3}
    assert model["samples"]["agreement"] == 1  # a lacking reply disagrees with none


def test_a_dry_run_sends_and_writes_nothing(command, server, tmp_path):
    outcome = command("profile", "api:m", "--base-url", server.url, "--budget", 125, "--dry-run")
    assert "requests needed" in outcome.out
    assert not server.calls and not list(tmp_path.iterdir())
