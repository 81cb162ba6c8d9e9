"""What the usual words in a column of labels mean: no label, or the reference class."""

import re
from collections.abc import Collection

from aggmap.datasets.parsing.names import as_number
from aggmap.datasets.parsing.numbers import MISSING

# The terms of R, INSDC, TCGA and GDC. "None" and "ND" are absent: both can be real answers.
_NO_LABEL = re.compile(
    r"n a|na|nan|null|unknown|unk|unspecified|undetermined|unavailable|no data|tbd"
    r"|not (available|applicable|provided|collected|reported|evaluated|specified|known|recorded"
    r"|determined|assessed|allowed to collect)|missing( .*)?|restricted access|discrepancy"
)
_NO_LABEL_CODES = (-9, -99, -666, -999, -9999)  # -666 is GCT's

# In order of precedence: of "healthy" and "disease control", the first is the reference.
_REFERENCES = (
    {"healthy", "normal", "hc", "unaffected"},
    {"control", "controls", "ctrl", "ctr", "ctl", "con", "reference", "none"},
    {"benign", "wt", "wildtype", "untreated", "vehicle", "dmso", "placebo", "sham", "mock"},
    {"baseline", "uninfected", "naive"},
)
# Cognitively normal, normal control, healthy volunteer. "CN high" is a copy number, so only alone.
_ABBREVIATED_REFERENCES = {"cn", "nc", "hv"}
# These mark a reference only beside their opposite: "triple negative" alone does not.
_OPPOSITES = {
    "negative": "positive",
    "neg": "pos",
    "minus": "plus",
    "low": "high",
    "before": "after",
    "pre": "post",
    "survived": "died",
    "living": "deceased",
}
_DISEASES = {"tumor", "tumour", "cancer", "malignant", "diseased", "infected"}
_NEGATION = re.compile(r"(no|not|non|without) |non(?!e\b)")


def means_no_label(label: str, labels: Collection[str]) -> bool:
    """Whether ``label`` says that the class is unknown. ``labels`` are all in its column."""
    if label == "" or as_number(label) in _NO_LABEL_CODES:
        return True
    if _words(label) == "minus":
        return not any(set(other) == {"+"} for other in labels)
    if label in MISSING:
        return label.casefold() != "none"
    return label.strip("'") == "--" or bool(_NO_LABEL.fullmatch(_words(label)))


def reference_rank(label: str, labels: Collection[str]) -> int:
    """The lower, the more surely ``label`` names the class that the others are compared with."""
    text = _words(label)
    others = [_words(other) for other in labels if other != label]
    ordinary = len(_REFERENCES) + 1
    if negation := _NEGATION.match(text):
        # "Non-responder" is a reference to "responder", but "not healthy" is none.
        negated = text[negation.end() :]
        is_opposite = any(f"{negated} ".startswith(f"{other} ") for other in others)
        return len(_REFERENCES) if is_opposite or negated in _DISEASES else ordinary
    if text in _ABBREVIATED_REFERENCES or text in [f"{other} free" for other in others]:
        return len(_REFERENCES)
    words = set(text.replace("wild type", "wildtype").split())
    # Also the words that are run together in "HealthyControl" and "Control1".
    words |= {word.casefold() for word in re.findall(r"[A-Z][a-z]+|\b[a-z]+(?=\d)", label)}
    for rank, references in enumerate(_REFERENCES):
        if words & references:
            return rank
    other_words = {word for other in others for word in other.split()}
    opposed = any(_OPPOSITES.get(word) in other_words for word in words)
    return len(_REFERENCES) if opposed else ordinary


def _words(label: str) -> str:
    """In lower case and without punctuation. A final sign, as in "ER-", is spelt out."""
    text = re.sub(r"(?<!-)[-\u2013\u2212]$", " minus", label.casefold())
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\+$", " plus", text)))
