"""The readable names of data sets, tasks, protocols and methods."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cervibench.datasets.dataset import Dataset
from cervibench.datasets.description import Description
from cervibench.evaluate.boards import Board
from cervibench.specs import BY_SITE, HAS_PATIENT_ID, HOLDOUT, LEAK_FREE, RANDOM_SPLIT, Method, Task
from cervibench.wording import Term, listed, plural

ROLES = {
    "paper": "from a paper",
    "general": "general classifier",
    "reference": "baseline",
    "own": "yours",
    "ablation": "variant of the baseline",
    "control": "control",
}
MOST_LISTED, MOST_IN_A_TITLE = 12, 2  # labels


@dataclass(frozen=True)
class Names:
    descriptions: Mapping[str, Description]  # by data set
    methods: Mapping[str, str | None] = field(default_factory=dict)  # the titles that a user has chosen
    others: Mapping[str, str] = field(default_factory=dict)  # the same, for data sets and tasks

    def dataset(self, name: str) -> str:
        return self.others.get(name, self.descriptions[name].title)

    def unit(self, data: Dataset) -> str:
        """What the column `patient` counts."""
        return self.descriptions[data.name].unit if data.samples[HAS_PATIENT_ID].any() else "image"

    def method(self, method: Method) -> Term:
        return replace(method.term, title=self.methods.get(method.name) or method.term.title)

    def task(self, data: Dataset, task: Task) -> Term:
        if task.part_of:
            whole = self.task(data, next(each for each in data.summary.all_tasks if each.name == task.part_of))
            term = Term(f"{whole.title}, outlined images", f"{whole.about}, on the images with an expert's outline")
        else:
            term = self.descriptions[data.name].tasks.get(task.name) or _from_classes(data, task)
        return Term(self.others.get(task.name, term.title), term.about, task.name)

    def protocol(self, data: Dataset, board: Board) -> Term:
        if board.train:
            train = self.dataset(board.train)
            about = f"each method learns from {train} alone, and is tested on {self.dataset(data.name)}"
            return Term(f"trained on {train}", about, board.protocol)

        fixed = {
            RANDOM_SPLIT: Term(
                "images split at random",
                "cross-validation that ignores who an image is of, so that a method can score by recognising them",
            ),
            BY_SITE: Term("sites kept apart", "each site is tested on what the other sites have taught"),
            HOLDOUT: Term("fixed test set", "patients who were set aside beforehand, and whom no method learns from"),
        }
        if board.protocol in fixed:
            return replace(fixed[board.protocol], code=board.protocol)
        unit = self.unit(data) if board.protocol == LEAK_FREE else data.summary.protocol(board.protocol).kept_apart
        if unit == "image":
            about = "cross-validation without patient ids: one patient's images may be both learnt from and tested on"
            return Term("only copies kept apart", about, board.protocol)
        about = f"cross-validation in which no image is tested on a model that has learnt from the same {unit}"
        return Term(f"{plural(unit)} kept apart", about, board.protocol)


def _from_classes(data: Dataset, task: Task) -> Term:
    if task.segments:
        return Term(f"outlining the {task.name}", f"drawing the {task.name} as the expert has drawn it")
    if not task.screening:
        classes = f"{len(task.classes)} classes"
        return Term(f"all {classes}", f"telling apart {_few(list(task.classes), otherwise=classes)}")

    names, sides = [], []
    for name in reversed(task.classes):
        labels = sorted(set(data.samples["label"][data.samples[task.column] == name]))
        sides.append(name if labels in ([name], []) else f"{name} ({_few(labels, otherwise='several labels')})")
        names.append(
            listed(labels) if name in ("positive", "negative") and 0 < len(labels) <= MOST_IN_A_TITLE else name
        )
    return Term(" against ".join(names), "telling {} from {}".format(*sides))


def _few(labels: list[str], otherwise: str) -> str:
    return listed(label.replace("_", " ") for label in labels) if len(labels) <= MOST_LISTED else otherwise
