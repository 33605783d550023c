"""Where we reach into Snakemake: the one module that leans on its internals, which is why its version is pinned."""

import atexit
import logging
import shlex
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import snakemake.workflow
from snakemake.dag import DAG
from snakemake.jobs import AbstractJob, Job
from snakemake.logging import logger
from snakemake.script import PythonScript
from snakemake.settings.types import DeploymentMethod
from snakemake_interface_executor_plugins.executors.real import RealExecutor
from snakemake_interface_logger_plugins.common import LogEvent

from cervibench.job import REFUSED
from cervibench.workflow.accounts import shortened
from cervibench.workflow.ending import ending
from cervibench.workflow.launch import lock_results
from cervibench.workflow.ownership import refuse_inputs_among_outputs, refuse_strangers_among_outputs, take_charge
from cervibench.workflow.records import Records
from cervibench.workflow.run import Run, stops_the_run
from cervibench.workflow.tidying import Tidier


def end_with_our_messages() -> None:
    """`onerror` would not do: Snakemake prints more after it, and skips it when the first planning fails."""
    logger.addFilter(_follow_jobs)
    logger.addFilter(_is_worth_showing)
    atexit.register(ending.show)


def _follow_jobs(record: Any) -> bool:
    event = getattr(record, "event", None)
    if event in (LogEvent.JOB_INFO, LogEvent.JOB_ERROR):
        note = ending.job_started if event == LogEvent.JOB_INFO else ending.job_failed
        for log in record.log:
            note(Path(log).absolute())  # Snakemake leaves a --directory before it exits
    return True


def _is_worth_showing(record: logging.LogRecord) -> bool:
    """Snakemake takes a job's refusal for a crash, and one while planning for the user's Ctrl-C."""
    text = str(record.msg)
    if text.startswith("Terminating processes on user request"):
        return not ending.while_planning
    if "Look above for error messages" in text or "At least one job did not complete successfully" in text:
        return not ending.messages()
    return f"returned non-zero exit status {REFUSED}." not in text


def quote_the_interpreter() -> None:
    """Snakemake gives Python's path to the shell as it stands, both for a script and for a cluster's job."""
    script_command, cluster_command = PythonScript._execute_cmd, RealExecutor.format_job_exec

    def run_script(script: PythonScript, command: str, **keywords: Any) -> Any:
        return script_command(script, command.replace("{py_exec}", "{py_exec:q}"), **keywords)

    def format_job(executor: RealExecutor, job: AbstractJob) -> str:
        command = cluster_command(executor, job)
        return command.replace(f"{sys.executable} -m snakemake", f"{shlex.quote(sys.executable)} -m snakemake")

    PythonScript._execute_cmd = run_script
    RealExecutor.format_job_exec = format_job


def keep_records(workflow: Any, run: Run) -> None:
    """Rerun the jobs whose records are not current, whatever the files' times. Cluster nodes do as they are told."""
    if workflow.is_main_process:
        snakemake.workflow.DAG = partial(RecordedDAG, run)
        # Without this, a file that was written again with the same content would rerun all that follows from it.
        Job.output_mintime = property(_no_time)


async def _no_time(job: Job) -> None:
    return None


class RecordedDAG(DAG):
    def __init__(self, run: Run, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        conda = DeploymentMethod.CONDA in self.workflow.deployment_settings.deployment_method
        self.run, self.records = run, Records(run.paths, conda)
        self.executes = self.workflow.executor_plugin is not None and not self.workflow.dryrun
        self.outdated_files: set[str] = set()
        self.accounted_for: set[str] = set()
        self._prepare_folder()

    async def update_needrun(self, create_inventory: bool = False) -> None:
        self._force_outdated_jobs()
        await super().update_needrun(create_inventory)

    def update_groups(self) -> None:
        """Snakemake would put a running or replaced job into a new group after each checkpoint, and run it twice."""
        running = {job: group for group in self._running if group.is_group() for job in group}
        hidden = self._needrun & running.keys()
        self.group_job_factory.cache.clear()
        self._needrun -= hidden
        super().update_groups()
        self._needrun |= hidden
        self._group |= running

    def register_running(self, jobs: Any) -> None:
        super().register_running(jobs)
        if self.executes:
            for job in _with_scripts(jobs):
                self.records.start(job)
            for job in filter(_only_leads_on, jobs):
                self.reason(job).missing_output.clear()  # or Snakemake warns that the file is there by now

    async def finish(self, job: AbstractJob, update_checkpoint_dependencies: bool = True) -> Any:
        if self.executes:
            for member in _with_scripts([job]):
                self.records.finish(member)
            if _only_leads_on(job):
                for maker in _with_scripts(self.dependencies[job]):
                    self.records.note_new_times(maker)
        return await super().finish(job, update_checkpoint_dependencies)

    async def postprocess(self, *arguments: Any, check_initial: bool = False, **keywords: Any) -> None:
        await super().postprocess(*arguments, check_initial=check_initial, **keywords)
        if self.executes:
            self._print_accounts()
        if check_initial and self.executes and not len(self):  # there is nothing to be done
            self._print_overlaps()
            self._tidy()

    def cleanup_workdir(self) -> None:
        """Snakemake calls this after its last job."""
        self._print_overlaps()
        self._tidy().delete_partial_files()
        super().cleanup_workdir()

    @stops_the_run
    def _prepare_folder(self) -> None:
        refuse_inputs_among_outputs(self.run, self.workflow.configfiles)
        if self.executes:
            self.lock = lock_results(self.run.paths.results)
            take_charge(self.run.paths.results)

    @stops_the_run
    def _force_outdated_jobs(self) -> None:
        """A job is judged once its inputs are known, and again after each checkpoint."""
        jobs = [job for job in _with_scripts(self.jobs) if not self.finished(job)]
        if self.executes:
            declared = {self.records.name(job): self.records.declared(job) for job in jobs}
            refuse_strangers_among_outputs(self.run.paths.results, declared)

        self.forcefiles -= self.outdated_files
        outdated = [job for job in jobs if not self._waits_for_checkpoint(job) and not self.records.is_current(job)]
        self.outdated_files = {file for job in outdated for file in job.output} - self.forcefiles
        self.forcefiles |= self.outdated_files

    def _waits_for_checkpoint(self, job: Job) -> bool:
        return any(other.is_checkpoint and not self._has_passed(other) for other in self.dependencies[job])

    def _has_passed(self, checkpoint: Job) -> bool:
        return checkpoint.output[0] in self.workflow.checkpoints.created_output

    def _checks_passed(self) -> list[Job]:
        return [job for job in self.jobs if job.is_checkpoint and self._has_passed(job)]

    def _print_accounts(self) -> None:
        """Each data set's once, whether it was checked in this run or in an earlier one."""
        for job in self._checks_passed():
            if job.output.account not in self.accounted_for and (self.finished(job) or not self.needrun(job)):
                self.accounted_for.add(job.output.account)
                lines = shortened(Path(job.output.account))
                contact_sheet = self.run.paths.contact_sheet.format(dataset=job.wildcards.dataset)
                if any(contact_sheet in other.output for other in self.jobs):
                    lines.append(f"Contact sheet: {contact_sheet}")
                print("", *lines, "", sep="\n", flush=True)

    def _print_overlaps(self) -> None:
        for job in self.jobs:
            if job.rule.name == "overlap" and (self.finished(job) or not self.needrun(job)):
                print("", *shortened(Path(job.output.account)), "", sep="\n", flush=True)

    def _tidy(self) -> Tidier:
        checked = [job.wildcards.dataset for job in self._checks_passed()]
        tidier = Tidier(self.run, self.records, {dataset: self.run.catalogue(dataset) for dataset in checked})
        has_report = any(self.run.paths.report in job.output for job in self.jobs)
        wanted = set(map(self.records.name, _with_scripts(self.jobs)))
        tidier.tidy(wanted, complete=has_report and not any(self.needrun_jobs()))
        return tidier


def _with_scripts(jobs: Iterable[AbstractJob]) -> list[Job]:
    """Groups are taken apart, and targets are left out."""
    members = [member for job in jobs for member in (job if job.is_group() else [job])]
    return [job for job in members if job.rule.script]


def _only_leads_on(job: AbstractJob) -> bool:
    """Whether it is of rules/by_name.smk."""
    return not job.is_group() and job.is_norun and bool(job.output)
