"""In what a run differs from those that it is ranked with, or cannot be."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence

from causeprobe.backends.replies import LACKING
from causeprobe.core.probes import ORIGINAL
from causeprobe.evaluation.comparing.criterion import Criterion
from causeprobe.evaluation.comparing.overlap import Held
from causeprobe.evaluation.storage.migration import TOO_EAGER
from causeprobe.evaluation.storage.profile_results import ModelProfile
from causeprobe.evaluation.storage.results import ModelResult
from causeprobe.evaluation.storage.stored import StoredModel

HAS_WARNINGS = "its run has warnings, which the report gives"


def held(model: StoredModel, probes: Sequence[str], twins: Collection[tuple[int, int]]) -> Held:
    """What a figure over these ``probes`` rests on."""
    texts = [[f"{probe} {key}" for key in model.keys[probe].tolist()] for probe in sorted(probes)]
    lacking = {
        at
        for probe in (probes if model.result.lacking else ())
        for at, row in enumerate(model.rows[probe])
        if any(sample.fault in LACKING for sample in (row, *row.others))
    }
    items = [f"{model.task} {key}" for key in model.keys[ORIGINAL.name].tolist()]
    return Held(items, list(map(" ".join, zip(*texts, strict=True))), lacking, twins)


def same_items(first: StoredModel, second: StoredModel) -> list[tuple[int, int]]:
    """The positions, in each run, of the original items that both hold."""
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for position, key in enumerate(second.keys[ORIGINAL.name]):
        waiting[key].append(position)
    own = enumerate(first.keys[ORIGINAL.name]) if first.task == second.task else ()
    return [(position, waiting[key].popleft()) for position, key in own if waiting[key]]


def obstacle(model: StoredModel, usual: StoredModel, criterion: Criterion, *, shares: bool) -> str:
    """Why ``model`` cannot be ranked with ``usual``. If it ``shares``, some items would do."""
    own, theirs = (Counter(row.text_hash for row in m.rows[ORIGINAL.name]) for m in (model, usual))
    if model.task != usual.task:
        return f"another task ({model.task})"
    shared = same_items(model, usual)
    other_items = f"other items ({own.total():,}, of which {len(shared):,} are shared)"
    if len(shared) < (1 if shares else theirs.total()):
        relabelled = f"other labels ({theirs.total() - len(shared):,} of {theirs.total():,} differ)"
        return other_items if theirs - own else relabelled
    probes = criterion.probes(usual)
    if missing := [probe for probe in probes if probe not in model.rows]:
        return f"other probes (no {', '.join(missing)})"
    if criterion.draws(model, model.whole) is None:
        return f"no {criterion.name}"
    if model.results.test_set != usual.results.test_set:
        return f"another test set ({model.results.test_set})"
    keys = {p: (model.keys[p], usual.keys[p]) for p in probes if p in usual.rows}
    if other := [p for p, (a, b) in keys.items() if any(a[i] != b[j] for i, j in shared)]:
        return f"other texts under {', '.join(other)} (another --seed or --shift)"
    is_alike = set(criterion.probes(model)) == set(probes)
    return other_items if is_alike else f"its {criterion.name} covers other probes"


def differences(model: StoredModel, usual: StoredModel) -> Iterator[str]:
    """What allows a rank, but bears on the row's score, findings or tokens."""
    if model.results.test_set != usual.results.test_set:
        yield f"another test set ({model.results.test_set})"
    if fewer := [probe for probe in usual.rows if probe not in model.rows]:
        yield f"fewer probes ({len(usual.rows) - len(fewer)} of {len(usual.rows)})"
    if more := [probe for probe in model.rows if probe not in usual.rows]:
        yield f"more probes ({', '.join(more)})"


def asked_otherwise(
    own: ModelResult | ModelProfile, usual: ModelResult | ModelProfile, said: Collection[str]
) -> Iterator[str]:
    """How it was asked, unless that is among the settings that its name has ``said``."""
    if own.prompt and usual.prompt and own.prompt != usual.prompt and "prompt" not in said:
        is_alike = own.prompt.name == usual.prompt.name
        yield f"another {'text of the ' * is_alike}prompt ({own.prompt.name})"
    if own.samples and "samples" not in said:
        yield f"the mean of {own.samples.count} samples"


def caveats(model: StoredModel, criterion: Criterion) -> Iterator[str]:
    """What its own run says against taking its row at face value."""
    scores = (model.result.probes[p] for p in criterion.probes(model) if p in model.rows)
    if met := max((s.training_overlap.items for s in scores if s.training_overlap), default=0):
        yield f"trained on the groups of {met:,} items"
    if model.result.warnings and not model.result.lacking:
        yield HAS_WARNINGS
    if TOO_EAGER in model.results.migration_notes:
        yield "findings of an earlier causeprobe, which were too eager"
