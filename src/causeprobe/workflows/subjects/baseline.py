"""``baseline:NAME``."""

from pathlib import Path

from causeprobe.errors import unknown
from causeprobe.models.baselines import baseline_names
from causeprobe.tasks import Task
from causeprobe.workflows.bench import Bench, Judged
from causeprobe.workflows.subjects.base import Subject


class BaselineSubject(Subject):
    def __init__(self, name: str) -> None:
        self.name = name.lower()
        self._check(Task.ENTAILMENT)

    def _check(self, task: Task) -> None:
        if self.name not in baseline_names(task):
            kind = "pair-task baseline" if task.is_pair else "baseline"
            raise unknown(kind, self.name, baseline_names(task))

    def judge(self, bench: Bench, folder: Path) -> Judged:
        self._check(bench.task)
        return bench.judge(self.name, bench.baselines[self.name])
