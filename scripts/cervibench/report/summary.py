"""The report's first page: each question, its answer in sentences, and a chart."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cervibench.baselines.reference import NAME as BASELINE
from cervibench.evaluate.estimates import Estimate
from cervibench.figures.footnotes import Footnotes
from cervibench.figures.forest import Group, Point, forest
from cervibench.figures.overview import counts_chart, split_sketch
from cervibench.figures.page import Page, PageWriter
from cervibench.report import held_up, verdicts
from cervibench.report.contents import DatasetPage, Entry, TaskResult
from cervibench.specs import LEAK_FREE
from cervibench.studies.declaration import Coverage
from cervibench.wording import Term, as_note, counted, joined_notes, listed, quoted

WIDTH = 4.6  # inches


class Finding(NamedTuple):
    data: DatasetPage
    result: TaskResult

    @property
    def label(self) -> str:
        away = "" if self.result.protocol.code == LEAK_FREE else f", {self.result.protocol.title}"
        return f"{self.data.description.title}, {self.result.task.title}{away}"

    @property
    def link(self) -> str:
        return f"pages/data-{self.data.dataset}.html#{self.result.anchor}"

    @property
    def marks(self) -> str:
        return joined_notes(*self.data.page.marks, *self.result.marks)

    @property
    def codes(self) -> list[str]:
        return [entry.method.code for entry in self.entries.values()]

    @property
    def entries(self) -> dict[str, Entry]:
        found = {"best method": self.result.best, "second": self.result.second, "best control": self.result.control}
        if not self.result.contenders:
            return {"best control": self.result.best}
        return {series: entry for series, entry in found.items() if entry}


class Summary:
    def __init__(
        self,
        page: PageWriter,
        datasets: Sequence[DatasetPage],
        *,
        studies: Sequence[Coverage],
        headlines: Sequence[held_up.Headline],
        audit_findings: Mapping[str, int],
    ) -> None:
        self.page, self.studies, self.headlines, self.audit_findings = page, studies, headlines, audit_findings
        self.datasets = sorted(datasets, key=lambda data: not data.description.own)
        findings = [Finding(data, result) for data in self.datasets for result in data.results]
        self.unseen = [each for each in findings if each.result.protocol.code == LEAK_FREE]
        self.further = [each for each in findings if each.result.protocol.code != LEAK_FREE]

    def write(self) -> Page:
        """A user's own result comes first."""
        results = [self._best, self._controls, self._further]
        if self.datasets[0].description.own:
            answers = [*results, self._data, self._purpose, self._papers]
        else:
            answers = [self._purpose, self._data, self._papers, *results]
        for answer in answers:
            answer()
        return self.page.page()

    def _purpose(self) -> None:
        self.page.heading("purpose", "What is this?")
        self.page.paragraph(
            "This report tests computer methods that classify cervical images. Images of one patient look alike, so a "
            "method that is tested on the patients it has learnt from can score well without knowing anything about "
            "disease. Here all methods are tested on the same patients, whom they have not seen, beside controls that "
            "see next to nothing. It is for research, not diagnosis."
        )
        self.page.figure("purpose", split_sketch(WIDTH), "A sketch of the two ways to split five patients' images.")

    def _data(self) -> None:
        self.page.heading("data", "Which data?")
        for data in self.datasets:
            about = f"your own data, {data.description.about}" if data.description.own else data.description.about
            whose = "" if data.unit == "image" else f" from {counted(data.patients, data.unit)}"
            self.page.paragraph(
                f"has {counted(data.images, 'image')}{whose}: {about}.",
                lead=data.description.title,
                link=f"pages/data-{data.dataset}.html",
                note=as_note(data.page.marks),
            )
        marks = [joined_notes(*data.page.marks) for data in self.datasets]
        footnotes = Footnotes(marks)
        counts = {footnotes.label(data.description.title, own): data.classes for data, own in zip(self.datasets, marks)}
        caption = "The images of each class, in each data set's first task."
        self.page.figure("data", counts_chart(counts, WIDTH), caption, footnotes.legend)

    def _papers(self) -> None:
        if not self.studies:
            return
        self.page.heading("papers", "Did the papers hold up?")
        if self.headlines:
            self.page.paragraph(held_up.overall(self.headlines))
        titles = {data.dataset: data.description.title for data in self.datasets}
        for study in self.studies:
            name = {"lead": study.paper.title, "link": f"pages/{study.name}.html"}
            findings = self.audit_findings.get(study.name, 0)
            audit = (
                f"Our check of the paper's own figures and text has {counted(findings, 'finding')}." if findings else ""
            )
            for each in [each for each in self.headlines if each.study == study.name]:
                text = verdicts.sentences(each.sentences(titles[each.dataset]), audit)
                self.page.paragraph(text, [*each.terms(), verdicts.INTERVAL], note=as_note([each.note]), **name)
            if not study.datasets:
                text = f"studied {study.paper.subject}. No data set of this run suits their experiment."
                self.page.paragraph(text, (), **name)
        if self.headlines:
            self._papers_chart(titles)

    def _papers_chart(self, titles: Mapping[str, str]) -> None:
        whose = ["" if each.origin == "the paper" else held_up.WHOSE[each.origin] for each in self.headlines]
        notes = [joined_notes(data, each.note) for data, each in zip(whose, self.headlines)]
        footnotes, groups = Footnotes(notes), []
        for each, note in zip(self.headlines, notes):
            points = [
                Point("the paper", Estimate(each.published)),
                Point("ours, as published", Estimate(each.as_published)),
                Point("ours, unseen patients", each.unseen),
            ]
            label = f"{each.paper.title}: {each.metric.title} on {titles[each.dataset]}"
            groups.append(Group(footnotes.label(label, note), points))
        caption = "Each paper's headline figure beside ours. A line is a 95% interval."
        self.page.figure("papers", forest(groups, "score", WIDTH), caption, footnotes.legend)

    def _best(self) -> None:
        if not self.unseen:
            return
        self.page.heading("best", "What is best on unseen patients?")
        for finding in self.unseen:
            result = finding.result
            against = (
                result.second and verdicts.can_be_ranked(result) and f"It {verdicts.against_second(result.second)}."
            )
            text = verdicts.sentences(verdicts.best_sentence(result), against or "")
            if finding.data.unit == "image":
                text += " Without patient ids the tested patients may not be unseen, so this may be too high."
            terms = [result.metric, verdicts.INTERVAL, *([verdicts.JOINT_INTERVAL] if against else [])]
            self._answer(finding, text, [result.best, result.second], terms)
            self._own_methods(result)
        picked = "The best of many methods is picked on these same patients, so its figure is somewhat high."
        named = {each.data.dataset: each.data for each in self.unseen if BASELINE in each.codes}
        self.page.paragraph(
            verdicts.sentences(picked, verdicts.on_the_baseline(data.description for data in named.values()))
        )
        self._scores_chart("best", self.unseen)

    def _controls(self) -> None:
        findings = [each for each in self.unseen if verdicts.verdict(each.result)]
        rivals = [each.result.control for each in findings if each.result.control]
        if not findings:
            return
        self.page.heading("controls", "Does it clearly beat the controls?")
        self._count_clear_leads(findings, "task")
        for finding, control in zip(findings, rivals):
            text = f"{quoted(finding.result.best.method)} {verdicts.against_control(control)}."
            self._answer(finding, text, [finding.result.best, control])

        notes = [joined_notes(each.marks, each.result.best.note) for each in findings]
        footnotes = Footnotes(notes)
        groups = [
            Group(footnotes.label(finding.label, note), [Point("lead", control.behind)])
            for finding, control, note in zip(findings, rivals, notes)
        ]
        figure = forest(groups, f"lead over the best control, in {_metrics(findings)}", WIDTH, differences=True)
        caption = (
            "The best method's lead over the best control. It is clear where its joint interval lies right of zero."
        )
        self.page.figure("controls", figure, caption, footnotes.legend)

    def _further(self) -> None:
        if not self.further:
            return
        self.page.heading("further", "Does it hold further from the training images?")
        self._count_clear_leads(self.further, "further test")
        for finding in self.further:
            result = finding.result
            text = verdicts.sentences(
                verdicts.best_sentence(result), verdicts.verdict(result), verdicts.favourite_sentence(result)
            )
            terms = [
                result.metric,
                verdicts.INTERVAL,
                verdicts.PAIRED_BOOTSTRAP,
                verdicts.JOINT_INTERVAL,
                verdicts.CONTROL,
            ]
            self._answer(finding, text, [result.best, result.second, result.control, result.favourite], terms)
            self._own_methods(result)
        self._scores_chart("further", self.further)

    def _count_clear_leads(self, findings: Sequence[Finding], noun: str) -> None:
        if controls := [each.result.control for each in findings if each.result.control]:
            clear = sum(verdicts.side(control.behind) > 0 for control in controls)
            answer = "Yes." if clear == len(controls) else "Only in part." if clear else "Not clearly."
            self.page.paragraph(
                f"The best method clearly beats the best control in {clear} of {counted(len(controls), noun)}, by the "
                "paired bootstrap.",
                [verdicts.CONTROL, verdicts.PAIRED_BOOTSTRAP, verdicts.JOINT_INTERVAL],
                lead=answer,
            )

    def _answer(self, finding: Finding, text: str, named: Sequence[Entry | None], terms: Sequence[Term] = ()) -> None:
        used = [finding.result.task, finding.result.protocol, *verdicts.terms_of(*named), *terms]
        self.page.paragraph(text, used, lead=f"{finding.label}.", link=finding.link, note=verdicts.notes_on(*named))

    def _own_methods(self, result: TaskResult) -> None:
        if result.own and verdicts.can_be_ranked(result):
            terms = [*verdicts.terms_of(*result.own), verdicts.CONTROL, verdicts.JOINT_INTERVAL]
            text = verdicts.sentences(*(verdicts.own_sentence(result, each) for each in result.own))
            self.page.paragraph(text, terms, note=verdicts.notes_on(*result.own))

    def _scores_chart(self, name: str, findings: Sequence[Finding]) -> None:
        footnotes = Footnotes(
            joined_notes(each.marks, entry.note) for each in findings for entry in each.entries.values()
        )
        groups = [
            Group(
                footnotes.label(each.label, each.marks),
                [Point(series, entry.score, footnotes.signs(entry.note)) for series, entry in each.entries.items()],
            )
            for each in findings
        ]
        caption = "The best two methods and the best control on each task. A line is a 95% interval."
        self.page.figure(name, forest(groups, _metrics(findings), WIDTH), caption, footnotes.legend, [verdicts.CONTROL])


def _metrics(findings: Sequence[Finding]) -> str:
    names = list(dict.fromkeys(each.result.metric.title for each in findings))
    return names[0] if len(names) == 1 else f"{names[0]}, or {listed(names[1:])} for outlines"
