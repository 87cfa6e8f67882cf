"""The reference study's reported figures, set beside ours."""

from dataclasses import dataclass

from causeprobe.report.summary import Results

HUB_NAME = "causalnlp/corr2cause"
# ``data.text_hash`` of that data set's test.csv at revision 42ba12c7.
_PUBLISHED_TEST = "f643cf08fc4add5d4fabcc2048841bfd3b22e02eac59b9998c15f80339ce6d64"


@dataclass(frozen=True)
class Comparison:
    what: str
    reported_accuracy: float
    reported_loss: float | None
    accuracy: float | None
    loss: float | None
    majority: float | None


def comparisons(results: Results, model: Results) -> list[Comparison]:
    last = model["training"]["validations"][-1]
    rows = [Comparison("validation", 0.846, 0.427, last["accuracy"], last["loss"], None)]
    for probe, accuracy, loss in (("rename", 0.845, 0.431), ("swap-keep-label", 0.498, None)):
        ours = model["probes"].get(probe, {})
        majority = results["models"]["baseline:majority"]["probes"].get(probe, {}).get("accuracy")
        rows.append(
            Comparison(probe, accuracy, loss, ours.get("accuracy"), ours.get("loss"), majority)
        )
    return rows


def data_note(results: Results, model: Results) -> str:
    """Says whether our data are the study's."""
    differences = []
    if (source := model["training"]["source"]) != HUB_NAME:
        differences.append(f"the training and validation items are from “{source}”")
    if results["data"]["text_hash"] != _PUBLISHED_TEST:
        differences.append("the test items are not its published test split")
    elif results["data"]["labels"] == "solver":
        differences.append("the test labels are the solver's")
    elif differences:
        differences[0] += ", though the test items are its published test split"
    if not differences:
        return f"The data are the study's own, from {HUB_NAME}."
    return f"The data differ: the study used {HUB_NAME}, and here {' and '.join(differences)}."
