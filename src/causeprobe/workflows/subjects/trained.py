"""A folder written by ``train``."""

from dataclasses import replace
from pathlib import Path

from causeprobe.errors import InputError, choose, quote
from causeprobe.models.api.settings import checked_url
from causeprobe.models.card import CARD_FILE, Card
from causeprobe.tasks import Task
from causeprobe.workflows.bench import Bench, Judged
from causeprobe.workflows.selection import Selection
from causeprobe.workflows.sentences import SENTENCES_FILE, Sentences
from causeprobe.workflows.subjects.base import Asking, Subject
from causeprobe.workflows.trained import CACHE_FOLDER, judge_folder


class TrainedSubject(Subject):
    def __init__(self, folder: Path, asking: Asking) -> None:
        if (folder / "config.json").is_file() and not (folder / CARD_FILE).exists():
            raise InputError(f"causeprobe did not train {folder}; name it as hf:{folder}.")
        if not folder.is_dir():
            raise InputError(
                f"Unknown model {quote(folder)}; give a folder written by `causeprobe train`, "
                "baseline:NAME, hf:NAME, api:NAME or file:PATH."
            )
        self.card = Card.read(folder)
        self.name, self.inputs = self.card.method, (folder,)
        self.writer, self.base_url = str(self.card.training.get("writer") or ""), asking.base_url
        if self.writer.lower().startswith("api:"):
            asking.allow(str(folder), "base_url")
            checked_url(self.base_url)
        else:
            asking.allow(str(folder))

    def narrowed(self, selection: Selection) -> Selection:
        if selection.task and choose(Task, selection.task, "task") is not self.card.task:
            raise InputError(
                f"{self.inputs[0]} was trained for the {self.card.task} task; leave out --task."
            )
        return replace(selection, task=self.card.task)

    def judge(self, bench: Bench, folder: Path) -> Judged:
        return judge_folder(bench, self.inputs[0], self.name, folder, self.base_url)

    def assist(self, bench: Bench, folder: Path) -> None:
        """A local writer shares its work among the processes, and waits for them all."""
        if self.writer.lower().startswith("hf:"):
            Sentences(folder / CACHE_FOLDER / SENTENCES_FILE, self.writer).for_testing(bench.texts)
