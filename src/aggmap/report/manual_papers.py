"""The manual's blocks on the papers: conclusions, published values, and the runs behind them."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from aggmap.paper import conclusions as rules
from aggmap.plan.yaml_blocks import read_yaml
from aggmap.report.markdown import IN_BULLET, markdown_table
from aggmap.report.topics.claims import METRIC_NAMES, claim_finding
from aggmap.report.topics.conclusions import cut_down_notes, lead_and_interval, verdict_counts
from aggmap.report.wording import NOTHING, counted, heading, interval, number, series
from aggmap.results.reference import ORIGIN, Reference
from aggmap.tsv import read_tsv

_SHORTEST_SERIES = 3
_FOLD = ["repeat", "fold"]
_MAKERS = {"original": "The authors' package", "ours": "Ours"}


class PaperBlocks:
    """Each public method gives one block as Markdown."""

    def __init__(self, project: Path, claims: pd.DataFrame, conclusions: pd.DataFrame):
        self._workflow, self._reference = project / "workflow", Reference.of(project)
        self._claims, self._conclusions = claims, conclusions
        self._experiments = self._reference.read("experiments")

    def paper_headline(self) -> str:
        """The README's bullet."""
        text = f"- **{self._tally()}**"
        verdicts = self._claims["verdict"].value_counts()
        reproduced, differ = verdicts.get("reproduced", 0), verdicts.get("differs", 0)
        if reproduced + differ:
            text += (
                f"\n  Of {counted(reproduced + differ, 'value')} of Shen et al. that we measured "
                f"as they did, {counted(reproduced, 'is', 'are')} reproduced."
            )
        accuracy = self._claims.set_index("claim").loc["cov_d/accuracy"]
        if accuracy["n_seeds"] > 1:
            text += (
                f"\n  On the paper's own folds, COVID-19 is detected with accuracy "
                f"{number(accuracy['ours'])} against the published {accuracy['published']}\n  "
                f"({interval(accuracy['seed_low'], accuracy['seed_high'])} over "
                f"{accuracy['n_seeds']} seeds)."
            )
        if len(crossed := self._reference.read("crossed")):
            own = crossed[(crossed["map"] == "original") & (crossed["network"] == "original")]
            if len(own := self._beside_paper(own)):
                text += (
                    f" On {len(own.groupby(_FOLD))} of the 20 folds, the authors' package gives "
                    f"{number(own['accuracy'].mean())}\n  where the paper has "
                    f"{number(own['accuracy_paper'].mean())}."
                )
        return text + "\n" + IN_BULLET

    def conclusions(self) -> str:
        by_id = {it.id: it for it in rules.read_conclusions(self._workflow)}
        parts, numbers = [f"{self._tally()}\n\n"], cut_down_notes(self._conclusions)
        rows = []
        for paper, own in self._conclusions.groupby("paper", sort=False):
            rows.append([f"**{paper}**", "", "", "", ""])
            for row in own.itertuples():
                rows.append(_conclusion_row(row, by_id[row.id], numbers.get(row.cut_down)))
        parts.append(
            markdown_table(["The paper says", "Data", "Lead", "Ahead on", "Verdict"], rows)
        )
        if numbers:
            parts.append("What was cut down:\n\n")
            parts += [f"{n}. {heading(note)}.\n" for note, n in numbers.items()] + ["\n"]
        return "".join(parts)

    def claims(self) -> str:
        """The published values that were measured as the paper did."""
        finding = claim_finding(self._claims)
        judged = self._claims[self._claims["verdict"].isin(["reproduced", "differs"])]
        series_id = judged["claim"].str.extract(r"(.+)/[\d.]+$")[0]
        in_series = series_id.map(series_id.value_counts()) >= _SHORTEST_SERIES
        rows = [
            [
                *(row.description, METRIC_NAMES.get(row.metric, row.metric), f"{row.published:g}"),
                number(row.ours),
                f"{interval(row.seed_low, row.seed_high)} ({row.n_seeds} seeds)"
                if row.n_seeds > 1
                else "one seed",
                row.verdict,
            ]
            for row in judged[~in_series].itertuples()
        ]
        header = ["Value", "Metric", "Published", "Ours", "Range", "Verdict"]
        text = f"There are {len(self._claims)} claims. {finding.verdict}\n{finding.evidence}\n\n"
        return text + markdown_table(header, rows) + _series_tables(judged[in_series])

    def scores(self, title: str, experiment: str, metric: str, study: str = "") -> str:
        """A section with the mean scores of the fullest run behind an experiment's verdicts."""
        # Other runs can have an experiment of the same name: the suite names one after each method.
        tested = self._reference.read("conclusion_values")[ORIGIN].drop_duplicates()
        runs = self._experiments.merge(tested[tested["experiment"] == experiment])[::-1]
        if not len(runs):
            return ""
        run = runs.iloc[(runs["cut_down"] != "").argmin()]
        summary = self._reference.read("summary").merge(run[ORIGIN].to_frame().T)
        summary = summary[(summary["metric"] == metric) & (summary["study"] == study)]
        if not len(summary):
            return ""
        means = _mean_scores(summary, by_level=bool(study))
        rows = ([name, *map(number, values)] for name, values in means.iterrows())
        label = f"**Cut down**: {run['cut_down']}.\n\n" if run["cut_down"] else ""
        table = markdown_table([heading(METRIC_NAMES[metric]), *means.columns], rows)
        return f"### {title}\n\n{label}{table}"

    def crossed(self) -> str:
        """COV-D with each maker's map under each maker's network, beside the paper's own folds."""
        crossed, scores = self._reference.read("crossed"), self._reference.read("scores")
        if not len(crossed):
            return "Not run.\n\n"
        copies = self._experiments[self._experiments["copy_of"] == "cov_d"]["experiment"]
        ours = scores[(scores["run"] == "paper") & scores["experiment"].isin(["cov_d", *copies])]
        ours = ours.assign(map="ours", network="ours", seed=ours["experiment"])
        folds = self._beside_paper(pd.concat([crossed, ours]))
        arms = list(folds.groupby(["network", "map"]))
        shared = arms[-1][1].merge(crossed[_FOLD].drop_duplicates())
        if 0 < len(shared) < len(arms[-1][1]):  # ours once more, on the folds that the others have
            arms.insert(-1, (arms[-1][0], shared))
        rows = []
        for makers, own in arms:
            by_seed = own.groupby("seed")["accuracy"].mean()
            spread = f" ({interval(by_seed.min(), by_seed.max())})" if len(by_seed) > 1 else ""
            rows.append(
                [
                    *(_MAKERS[maker] for maker in makers),
                    *(str(len(own.groupby(_FOLD))), str(len(by_seed))),
                    number(by_seed.mean()) + spread,
                    *map(number, own[["accuracy_paper", "roc_auc", "roc_auc_paper"]].mean()),
                ]
            )
        header = ["Network", "Map", "Folds", "Seeds", "Accuracy", "Published", "ROC-AUC"]
        return markdown_table([*header, "Published"], rows)

    def stored(self) -> str:
        """Each stored experiment, with the copies for its further seeds."""
        experiments = self._experiments
        if not len(experiments):
            return "None.\n\n"
        names = experiments["copy_of"].where(
            experiments["copy_of"] != "", experiments["experiment"]
        )
        rows = []
        for (run, name), own in experiments.groupby([experiments["run"], names], sort=False):
            first, minutes = own.iloc[0], own["cpu_seconds"].sum() / 60
            rows.append(
                [
                    *(f"`{run}.yaml`", f"`{name}`", "cut down" if first["cut_down"] else "in full"),
                    *(str(len(own)), f"{minutes:.1f}" if minutes else NOTHING),
                    f"`{first['revision'][:7]}`",
                ]
            )
        header = ["Config", "`only=`", "Size", "Seeds", "CPU minutes of fitting", "Revision"]
        processors = series(experiments["processor"].unique())
        return markdown_table(header, rows) + f"They ran on: {processors}.\n\n"

    def not_run(self, *configs: str) -> str:
        """The experiments of these configs that are not stored in full."""
        lines = []
        for file in configs:
            config = read_yaml(self._workflow.parent / "config" / file)
            stored = set(
                self._experiments["experiment"][self._experiments["run"] == config["name"]]
            )
            names = config.get("only") or [each["name"] for each in config["experiments"]]
            if missing := [f"`{name}`" for name in names if name not in stored]:
                lines.append(f"- `{file}`: {series(missing)}.\n")
        return "".join(lines or ["None.\n"]) + "\n"

    def _beside_paper(self, folds: pd.DataFrame) -> pd.DataFrame:
        """COV-D's folds, with the paper's scores on them as ``<metric>_paper``."""
        paper = read_tsv(self._workflow / "resources" / "published" / "cov_d_folds.tsv")
        return folds.merge(paper, on=_FOLD, suffixes=("", "_paper"))

    def _tally(self) -> str:
        n_tested = (self._conclusions["verdict"] != "not run").sum()
        cut_down = (self._conclusions["cut_down"] != "").sum()
        text = (
            f"Of {counted(len(self._conclusions), 'conclusion')} of four papers, "
            f"{'all' if n_tested == len(self._conclusions) else n_tested} have been tested"
        )
        text += f" ({cut_down} only in cut-down runs)" if cut_down else ""
        return f"{text}: {verdict_counts(self._conclusions)}."


def _mean_scores(summary: pd.DataFrame, by_level: bool) -> pd.DataFrame:
    """Methods against a study's levels on one dataset, or else against the datasets."""
    names = "`" + summary["method"] + "`"
    if by_level and summary["dataset"].nunique() == 1:
        return summary.pivot_table("mean", names, "level", sort=False)
    if by_level:
        names += ", " + summary["level"]
    means = summary.pivot_table("mean", "dataset", names.rename("name"), sort=False)
    if len(means) > 1:
        means.loc["Mean"] = means.mean()
    return means.T if len(means) < means.shape[1] else means


def _conclusion_row(row: Any, conclusion: rules.Conclusion, note: int | None) -> list[str]:
    """For a row of conclusions.tsv. ``note`` numbers the text on what was cut down."""
    if row.verdict == "not run":
        return [row.conclusion, row.data, "", "", row.verdict]
    some = f" ({row.n_tasks} of them)" if row.n_tasks < conclusion.n_tasks else ""
    return [
        row.conclusion,
        row.data + some,
        f"{lead_and_interval(row)} {METRIC_NAMES[conclusion.metric]}",
        f"{row.wins} of {row.n_tasks}" if row.n_tasks > 1 else "",
        f"**{row.verdict}**" + (f", cut down ({note})" if note else ""),
    ]


def _series_tables(claims: pd.DataFrame) -> str:
    """Claims that differ only in a level, as one row. Rows with the same levels share a table."""
    tables: dict[tuple[str, ...], list[list[str]]] = {}
    for _, own in claims.groupby(claims["claim"].str.split("/").str[0], sort=False):
        levels = tuple(own["claim"].str.partition("/")[2])
        first = own.iloc[0]
        title = re.sub(rf"(?<= ){re.escape(levels[0])}\b", "*x*", first["description"])
        cells = [
            f"{'**' * differs}{number(ours)}{'**' * differs} / {published:.3f}"
            for ours, published, differs in zip(
                own["ours"], own["published"], own["verdict"] == "differs", strict=True
            )
        ]
        tables.setdefault(levels, []).append([f"{title}: {METRIC_NAMES[first['metric']]}", *cells])
    key = "Below, each cell gives our value and then the published one. Ours is bold if it differs."
    parts = [markdown_table(["*x* =", *levels], rows) for levels, rows in tables.items()]
    return f"{key}\n\n{''.join(parts)}" if parts else ""
