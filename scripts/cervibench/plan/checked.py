"""The stages and methods of a data set that has passed its check, and the files that they lead to."""

from collections.abc import Iterable
from functools import cached_property

from cervibench.errors import InputError
from cervibench.plan import catalogue, stages
from cervibench.plan.code import code_digest, file_state
from cervibench.plan.method import classes_in
from cervibench.plan.settings import Settings


class Checked:
    def __init__(self, config: Settings, name: str, root: str, plan: Settings) -> None:
        self.config, self.name, self.root, self.plan = config, name, root, plan
        self.stages = stages.declare(config, plan["modality"], plan["reference"])
        self.samples = [f"{root}/cache/samples.parquet", f"{root}/cache/plan.json"]
        self.folds = f"{root}/cache/jobs/folds.npz"
        self.scores = f"{root}/cache/jobs/scores.parquet"
        self.lineages: dict[str, str] = {}  # by file; see `Jobs._lineage`
        self._specs: dict[str, Settings] = {}

    def stage(self, name: str) -> Settings:
        if name not in self.stages:
            raise InputError(f"there is no stage or feature set called {name}; there are {', '.join(self.stages)}")
        if name not in self._specs:
            self._specs[name] = stages.specify(self.stages, name)
        return self._specs[name]

    @cached_property
    def methods(self) -> list[Settings]:
        """Each method as plain data, with the tasks and protocols that it `runs`."""
        declared = catalogue.methods(self.config, self.name, self.plan)
        return [vars(method) | {"runs": catalogue.runs(method, self.plan)} for method in declared]

    def method(self, name: str, task: str) -> Settings:
        entrants = {method["name"]: method for method in self.methods if task in method["runs"]}
        if name not in entrants:
            known = (
                f"its methods are {', '.join(entrants)}"
                if entrants
                else f"the tasks are {', '.join(self.plan['tasks'])}"
            )
            raise InputError(f"{self.name} has no method {name} for the task {task}; {known}")
        return entrants[name]

    def methods_of(self, study: str) -> list[Settings]:
        """The paper's own methods."""
        return [m for m in self.methods if m["role"] == "paper" and m["name"].partition("_")[0] == study]

    def shards(self, stage: str) -> list[str]:
        count = len(self.plan["shards"])
        return [f"{self.root}/cache/jobs/shards/{stage}/{shard}-of-{count}.npz" for shard in range(count)]

    def table(self, stage: str) -> str:
        return f"{self.root}/{'preprocessed' if self.stage(stage)['pictures'] else 'features'}/{stage}.parquet"

    def fits(self, methods: Iterable[Settings]) -> list[str]:
        return sorted({f"{self.root}/cache/jobs/fits/{method['family']}.npz" for method in methods})

    def inputs(self, methods: Iterable[Settings]) -> list[str]:
        """The files that fitting the methods reads."""
        files = set(self.samples)
        for method in methods:
            files.update(map(self.table, method["features"]), *map(self.shards, method["stages"]))
        return sorted(files)


def methods_digest(methods: Iterable[Settings]) -> list[object]:
    """What stands for the methods' code or, where predictions were made elsewhere, for their file."""
    specs = [method["estimator"] for method in methods]
    classes = {name for spec in specs if "class" in spec for name in classes_in(spec)}
    return [code_digest(*classes), *(file_state(spec["predictions"]) for spec in specs if "predictions" in spec)]
