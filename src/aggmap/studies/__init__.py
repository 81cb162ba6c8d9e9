"""The studies, one file each. To add one, write its class and list it in `STUDIES`.

Planning imports all of these files, so each imports its heavy code where it uses it.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aggmap.addresses import find
from aggmap.errors import InputError, suggestion
from aggmap.spec.base import Address, Spec, own_file
from aggmap.studies.annotation import Annotation
from aggmap.studies.base import Study
from aggmap.studies.batch import Batch
from aggmap.studies.blocks import Blocks
from aggmap.studies.channels import Channels
from aggmap.studies.covariates import Covariates
from aggmap.studies.explain import Explain
from aggmap.studies.explainers import Explainers
from aggmap.studies.imbalance import Imbalance
from aggmap.studies.label_noise import LabelNoise
from aggmap.studies.layouts import Layouts
from aggmap.studies.learning_curve import LearningCurve
from aggmap.studies.noise import Noise
from aggmap.studies.panel import Panel
from aggmap.studies.permutation import Permutation
from aggmap.studies.prefit import PrefitSamples
from aggmap.studies.restructuring import Restructuring
from aggmap.studies.validation import Validation

STUDIES: dict[str, type[Study]] = {
    "validation": Validation,
    "covariates": Covariates,
    "batch": Batch,
    "blocks": Blocks,
    "noise": Noise,
    "channels": Channels,
    "layouts": Layouts,
    "prefit": PrefitSamples,
    "imbalance": Imbalance,
    "label_noise": LabelNoise,
    "explain": Explain,
    "panel": Panel,
    "learning_curve": LearningCurve,
    "permutation": Permutation,
    "restructuring": Restructuring,
    "annotation": Annotation,
    "explainers": Explainers,
}

# Every table that is built in. A user's study gives its name to its own.
TABLE_NAMES = (
    *STUDIES,
    *("cohorts", "cohort_classes", "within_batches", "components"),
    *("validation_classes", "validation_predictions"),
    *("predictions", "scores", "summary", "classes", "pairwise", "ranks", "pooled", "contrasts"),
    *("panel_features", "coefficients", "permutation_scores", "clinic", "marker_levels"),
    "new_sample_features",
    *("biomarkers", "agreement", "weights", "new_samples", "reproduction", "protocols"),
    *("conclusions", "leaderboard", "leaderboard_scores"),
)


class _OwnStudy(Spec):
    study: Address


def make_study(name: str, entry: Mapping[str, Any], where: str = "studies") -> Study:
    """The study ``name`` with its options. A user's own has its class under the key ``study``."""
    options, place = dict(entry), f"{where}.{name}"
    if "study" not in options:
        if name not in STUDIES:
            raise InputError(
                f"Config, at {where}: unknown key {name!r}. {suggestion(name, STUDIES)} "
                "A study of your own needs `study: file.py:Class`."
            )
        return STUDIES[name].parse(options, place).named(name)

    address = _OwnStudy.parse({"study": options.pop("study")}, place).study
    if name in (*TABLE_NAMES, "final", "downloads") or not re.fullmatch(r"\w+", name):
        raise InputError(
            f"Config, at {place}: a study of your own needs a name of letters, digits and _ that "
            "no built-in study or table has."
        )
    if (file := own_file(address)) and not Path(file).is_file():
        raise InputError(f"Config, at {place}: there is no file {file!r}.")
    kind = find(address)
    if not (isinstance(kind, type) and issubclass(kind, Study) and hasattr(kind, "words")):
        raise InputError(
            f"Config, at {place}: {address} must derive from aggmap.studies.base.Study, and have "
            "`words`."
        )
    return kind.parse(options, place).named(name, address)
