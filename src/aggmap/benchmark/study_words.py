"""How the report speaks of each study."""

from aggmap.plan.plan import Plan
from aggmap.spec.provenance import StudyRecord

_LAYOUT_TITLES = {
    "umap": "AggMap (UMAP)",
    "tsne": "AggMap (t-SNE)",
    "mds": "AggMap (MDS)",
    "spectral": "AggMap (spectral)",
    "given": "Given order",
    "random": "Random order",
    "refined": "REFINED",
}

STUDY_WORDS = {
    "noise": StudyRecord(
        column="noise_sd",
        title="Noise in test samples",
        level_name="noise SD",
        level_phrase="at a noise SD of {:g}",
        procedure="Models trained on clean samples were scored on test samples with added Gaussian "
        "noise, whose SD is a share of each feature's range; all methods met the same noise.",
    ),
    "channels": StudyRecord(
        column="n_channels",
        title="Number of channels",
        level_name="number of channels",
        level_phrase="{:g}-channel maps",
        procedure="The network was retrained with the same feature tree cut into different "
        "numbers of channels.",
        compares_levels=True,
    ),
    "layouts": StudyRecord(
        column="layout",
        title="Layout of the features",
        level_name="layout",
        level_titles=_LAYOUT_TITLES,
        procedure="To compare layouts, the features were placed on the grid in different ways, "
        "and the network was retrained on each.",
        compares_levels=True,
    ),
    "prefit": StudyRecord(
        column="prefit",
        title="Samples that the map sees",
        level_name="source of the map",
        level_phrase="a map of {}",
        level_titles={"train": "the training samples", "all": "all samples"},
        procedure="The map was fitted on different sets of samples, without their labels, and the "
        "network was retrained on each map.",
        compares_levels=True,
    ),
    "imbalance": StudyRecord(
        column="ratio",
        title="Class imbalance",
        level_name="class ratio",
        level_phrase="at a class ratio of {:g} to 1",
        procedure="To study class imbalance, training sets were thinned until every other class "
        "was a fixed multiple of the smallest; test sets were left unchanged.",
    ),
    "label_noise": StudyRecord(
        column="shuffled_share",
        title="Wrong training labels",
        level_name="share of labels shuffled",
        level_phrase="with {:.0%} of the labels shuffled",
        procedure="To study label noise, labels were shuffled among a share of the training "
        "samples; test labels were left unchanged.",
    ),
    "restructuring": StudyRecord(
        title="Putting pixels back",
        procedure="Maps were fitted on training images without the pixels' positions. Mapped test "
        "images were compared with the originals by structural similarity (SSIM), after the one "
        "rotation or reflection and shift that best aligned the map, and distances between pixels "
        "by Spearman's correlation.",
    ),
    "annotation": StudyRecord(
        title="The map and what is known",
        procedure="The map's channels, and features in cells that share a side, were compared "
        "with an annotation of the features that the map was not given.",
    ),
    "explainers": StudyRecord(
        title="Simply against Shapley",
        procedure="One fitted network was explained by the Simply-explainer and by kernel SHAP, "
        "with the paper's backgrounds.",
    ),
}


def describe_studies(plan: Plan) -> dict[str, StudyRecord]:
    asked = {name for experiment in plan.config["experiments"] for name in experiment["studies"]}
    studies = {name: words for name, words in STUDY_WORDS.items() if name in asked}
    if prefit := studies.get("prefit"):
        levels = (arm.level for trial in plan.trials for arm in trial.arms if arm.study == "prefit")
        counts = {str(n): f"{n:,} samples" for n in levels if isinstance(n, int)}
        studies["prefit"] = prefit.model_copy(update={"level_titles": prefit.level_titles | counts})
    return studies
