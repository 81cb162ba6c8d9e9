"""The page's sections on scores: the comparison of methods, and the studies."""

from aggmap.report import tables
from aggmap.report.blocks import Block, Gallery, Section, Text, by_dataset
from aggmap.report.calibration import plot_reliability
from aggmap.report.findings import study_finding
from aggmap.report.results import Experiment, Trial
from aggmap.report.score_figures import (
    MOST_CURVES,
    plot_comparison,
    plot_confusion,
    plot_cost,
    plot_overview,
    plot_ranks,
    plot_roc,
)
from aggmap.report.study_figures import MOST_WITH_INTERVALS, plot_study, study_methods
from aggmap.report.style import Looks
from aggmap.report.wording import STUDIES, Study

_CHANCE = "A dashed line marks chance, where it is in range."
_DOT_PLOT = (
    f"Mean scores on test samples with 95% intervals, best first. {_CHANCE} Methods share their "
    "test samples, so judge a difference by its paired test and not by overlap."
)
_OVERVIEW = (
    "Mean scores on test samples, with each dataset's best in bold. Intervals and paired tests "
    "are under each dataset below."
)
_MOST_DOT_PLOTS = 6


def score_sections(experiment: Experiment, looks: Looks, gallery: Gallery) -> list[Section]:
    sections = [_comparison(experiment, looks, gallery)] if experiment.having("summary") else []
    studies = (study for study in STUDIES if experiment.having(study.table))
    return sections + [_study(study, experiment, looks, gallery) for study in studies]


def _comparison(experiment: Experiment, looks: Looks, gallery: Gallery) -> Section:
    trials, blocks = experiment.having("summary"), list[Block]()
    if experiment.ranks is not None:
        caption = (
            "Critical-difference diagram. Rank 1 is best, and a bar joins methods that Friedman's "
            "and Nemenyi's tests cannot tell apart at the 5% level."
        )
        diagram = plot_ranks(experiment.ranks, looks)
        blocks += [
            gallery.add(diagram, gallery.name(experiment, "ranks"), caption),
            tables.rank_table(experiment.ranks, looks.titles),
        ]
    if experiment.leads is not None and len(experiment.leads):
        blocks.append(tables.mean_lead_table(experiment.leads, looks.titles))
    many = len(trials) > _MOST_DOT_PLOTS
    figure = (plot_overview if many else plot_comparison)(trials, looks)
    caption = _OVERVIEW if many else _DOT_PLOT
    blocks.append(gallery.add(figure, gallery.name(experiment, "comparison"), caption))
    details = [(trial, _details(experiment, trial, looks, gallery)) for trial in trials]
    return Section("Comparison of methods", blocks + by_dataset(experiment, details))


def _details(experiment: Experiment, trial: Trial, looks: Looks, gallery: Gallery) -> list[Block]:
    blocks: list[Block] = [tables.score_table(trial)]
    if len(experiment.having("summary")) > _MOST_DOT_PLOTS:
        stem = gallery.name(experiment, "comparison", trial)
        blocks.insert(0, gallery.add(plot_comparison([trial], looks), stem, _DOT_PLOT))
    if len(trial.against_leader):
        blocks.append(Section("Paired tests", [tables.lead_table(trial)], folded=True))
    blocks.append(Section("Further metrics", [tables.score_table(trial, main=False)], folded=True))
    if len(trial.classes) > 2 and "classes" in trial.tables:
        blocks.append(Section("Recall by class", [tables.recall_table(trial)], folded=True))
    if "weights" in trial.tables:
        blocks.append(Section("Ensemble weights", [tables.weight_table(trial)], folded=True))

    drawings = []
    if "predictions" in trial.tables:
        blocks.append(_calibration(experiment, trial, looks, gallery))
        if trial.scores("roc_auc")["mean"].notna().any():
            whose = f" of the best {MOST_CURVES} methods" * (len(trial.ranking) > MOST_CURVES)
            over = "folds" if len(trial.classes) == 2 else "folds and classes"
            drawings.append(("roc", plot_roc, f"ROC curves{whose}, averaged over {over}."))
        pooled = "folds" if trial.facts["repeats"] == 1 else "folds and repeats"
        caption = (
            f"confusion matrices of the best methods, summed over {pooled}. The shade is the share "
            "of the true class."
        )
        drawings.append(("confusion", plot_confusion, caption))
    if len(trial.seconds) > 1:
        drawings.append(
            ("cost", plot_cost, "score, with its 95% interval, against computing time.")
        )
    for kind, plot, caption in drawings:
        stem = gallery.name(experiment, kind, trial)
        blocks.append(gallery.add(plot(trial, looks), stem, f"{trial.title}: {caption}"))
    return blocks


def _calibration(experiment: Experiment, trial: Trial, looks: Looks, gallery: Gallery) -> Section:
    event = trial.classes[1] if len(trial.classes) == 2 else "the predicted class"
    caption = (
        f"{trial.title}: the probability given to {event} against how often it was true, in bins "
        "of equally many test samples. On the diagonal, probabilities can be taken at their "
        "word. A lower Brier score is better."
    )
    stem = gallery.name(experiment, "calibration", trial)
    picture = gallery.add(plot_reliability(trial, looks), stem, caption)
    return Section("Calibration", [picture], folded=True)


def _study(study: Study, experiment: Experiment, looks: Looks, gallery: Gallery) -> Section:
    trials = experiment.having(study.table)
    with_intervals = len(study_methods(study, trials)) <= MOST_WITH_INTERVALS
    caption = f"Mean scores by {study.level_name}"
    caption += ", with 95% intervals. " if with_intervals else "; intervals are in the table. "
    if study.compares_maps:
        caption += (
            "The neighbour score needs no labels: it is the share of a feature's neighbours on "
            "the grid that are also its nearest in the data."
        )
    else:
        caption += _CHANCE
    figure = plot_study(study, trials, looks)
    blocks: list[Block] = [
        Text(study.procedure),
        gallery.add(figure, gallery.name(experiment, study.table), caption),
    ]
    details: list[tuple[Trial, list[Block]]] = []
    for trial in trials:
        table = Section("Scores and tests", [*tables.study_tables(study, trial)], folded=True)
        details.append((trial, [Text(study_finding(study, trial)), table]))
    return Section(study.title, blocks + by_dataset(experiment, details))
