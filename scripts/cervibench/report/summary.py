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
from cervibench.report.contents import Contestant, DatasetPage, Entry, TaskResult
from cervibench.specs import LEAK_FREE
from cervibench.studies.declaration import Coverage
from cervibench.wording import Term, as_note, counted, joined_notes, quoted

WIDTH = 4.6  # inches
NO_IDS = "This data set has no patient ids, so the tested patients may not be unseen, and its figures may be too high."
PICKED = "The best of many methods is picked on these same patients, so its figure is somewhat high."


class Finding(NamedTuple):
    data: DatasetPage
    result: TaskResult

    @property
    def label(self) -> str:
        away = "" if self.result.protocol.code == LEAK_FREE else f", {self.result.protocol.title}"
        description = self.data.description
        title = f"Your data ({description.title})" if description.own else description.title
        return f"{title}, {self.result.task.title}{away}"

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
            "disease. Here, as far as the data says who is who, all methods are tested on the same unseen patients, "
            "beside controls that see next to nothing. It is for research, not diagnosis."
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
        units = {data.dataset: data.unit for data in self.datasets}
        for study in self.studies:
            name = {"lead": study.paper.title, "link": f"pages/{study.name}.html"}
            findings = self.audit_findings.get(study.name, 0)
            audit = (
                f"Our check of the paper's own figures and text has {counted(findings, 'finding')}." if findings else ""
            )
            for each in [each for each in self.headlines if each.study == study.name]:
                text = verdicts.sentences(each.sentences(titles[each.dataset], units[each.dataset]), audit)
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
            second = result.second if verdicts.can_be_ranked(result) else None
            text = verdicts.sentences(
                verdicts.best_sentence(result),
                f"It {verdicts.against_second(second)}." if second else "",
                verdicts.passed_over_sentence(result),
                NO_IDS * (finding.data.unit != "patient" and result is finding.data.results[0]),
            )
            terms = [result.metric, verdicts.INTERVAL, *([verdicts.JOINT_INTERVAL] if second else [])]
            self._answer(finding, text, [result.best, second, result.passed_over], terms)
            self._own_methods(result, but=result.best)

        named = {each.data.dataset: each.data.description for each in self.unseen if BASELINE in each.codes}
        self.page.paragraph(verdicts.sentences(verdicts.WHO_COMPETES, PICKED, verdicts.on_the_baseline(named.values())))
        caption = "The best two methods and the best control on each task."
        self._scores_chart("best", caption, [(each, each.entries) for each in self.unseen])

    def _controls(self) -> None:
        findings = [each for each in self.unseen if verdicts.verdict(each.result)]
        rivals = [each.result.control for each in findings if each.result.control]
        if not findings:
            return
        self.page.heading("controls", "Does it clearly beat the controls?")
        self._count_clear_leads([control.behind for control in rivals], "The best method", "task")
        for finding, control in zip(findings, rivals):
            result = finding.result
            text = f"{quoted(result.best.method)} {verdicts.against_control(control)}."
            text = verdicts.sentences(text, verdicts.aided_control_sentence(result))
            self._answer(finding, text, [result.best, control, result.aided_control])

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
        """A test that picked its own winner would be no test, so the verdict is on the method picked beforehand."""
        if not self.further:
            return
        self.page.heading("further", "Does it hold further from the training images?")
        picked = list(map(self._picked_beforehand, self.further))
        if leads := [entry.over_control for entry in picked if entry]:
            self._count_clear_leads(leads, "The method that was best on unseen patients", "further test")

        rows = []
        for finding, entry in zip(self.further, picked):
            result = finding.result
            parts = [f"{quoted(entry.method)} {verdicts.score_and_lead(result, entry)}"] if entry else []
            if not entry or entry.method != result.best.method:
                parts += [
                    "Picked on this test itself:" * verdicts.can_be_ranked(result),
                    verdicts.best_sentence(result),
                ]
            terms = [result.metric, verdicts.INTERVAL]
            self._answer(finding, verdicts.sentences(*parts), [entry, entry and result.control, result.best], terms)
            self._own_methods(result, but=entry)
            shown = {"best on unseen patients": entry, "best control": finding.entries["best control"]}
            rows.append((finding, {series: each for series, each in shown.items() if each}))
        self._scores_chart(
            "further", "The method that was best on unseen patients, and each test's best control.", rows
        )

    def _picked_beforehand(self, finding: Finding) -> Contestant | None:
        at_home = {(each.data.dataset, each.result.task.code): each.result.best.method.code for each in self.unseen}
        methods = finding.result.methods if verdicts.can_be_ranked(finding.result) else ()
        return next((each for each in methods if each.method.code == at_home.get(finding.result.home)), None)

    def _count_clear_leads(self, leads: Sequence[Estimate], subject: str, noun: str) -> None:
        sides = list(map(verdicts.side, leads))
        clear = sides.count(1)
        answer = "Only in part." if 0 < clear < len(sides) else {1: "Yes.", 0: "Not clearly.", -1: "No."}[max(sides)]
        tests = counted(len(sides), noun)
        text = f"{subject} clearly beats the best control in {clear} of {tests}, by the paired bootstrap."
        self.page.paragraph(text, [verdicts.CONTROL, verdicts.PAIRED_BOOTSTRAP, verdicts.JOINT_INTERVAL], lead=answer)

    def _answer(self, finding: Finding, text: str, named: Sequence[Entry | None], terms: Sequence[Term] = ()) -> None:
        used = [finding.result.task, finding.result.protocol, *verdicts.terms_of(*named), *terms]
        self.page.paragraph(text, used, lead=f"{finding.label}.", link=finding.link, note=verdicts.notes_on(*named))

    def _own_methods(self, result: TaskResult, but: Entry | None) -> None:
        own = [each for each in result.methods if each.own and not (but and but.method == each.method)]
        if own and verdicts.can_be_ranked(result):
            texts = (f"Your method {quoted(each.method)} {verdicts.score_and_lead(result, each)}" for each in own)
            terms = [*verdicts.terms_of(*own, result.control), verdicts.CONTROL, verdicts.JOINT_INTERVAL]
            self.page.paragraph(verdicts.sentences(*texts), terms, note=verdicts.notes_on(*own))

    def _scores_chart(self, name: str, caption: str, rows: Sequence[tuple[Finding, Mapping[str, Entry]]]) -> None:
        footnotes = Footnotes(
            joined_notes(each.marks, entry.note) for each, entries in rows for entry in entries.values()
        )
        groups = [
            Group(
                footnotes.label(each.label, each.marks),
                [Point(series, entry.score, footnotes.signs(entry.note)) for series, entry in entries.items()],
            )
            for each, entries in rows
        ]
        figure = forest(groups, _metrics([each for each, _ in rows]), WIDTH)
        self.page.figure(name, figure, f"{caption} A line is a 95% interval.", footnotes.legend, [verdicts.CONTROL])


def _metrics(findings: Sequence[Finding]) -> str:
    names = sorted({each.result.metric.title for each in findings})
    return names[0] if len(names) == 1 else "AUC, or Dice for outlines"
