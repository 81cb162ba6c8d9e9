"""A job of the workflow, in the user's words."""

from dataclasses import dataclass

# By the start of a rule's name.
_READING = {
    "download": "downloading",
    "prepare": "reading",
    "split": "splitting",
    "check": "checking the inputs",
}
_ACTIVITIES = {
    **_READING,
    "fit_maps": "mapping",
    "tune": "tuning",
    "evaluate": "training",
    "fit_final": "fitting the final",
    "combine": "combining",
    "measure": "studying",
    "add_test_noise": "adding noise for",
    "predict": "predicting with",
    "export": "exporting folds for",
    "import": "reading the predictions of",
    "collect": "computing the tables",
    "write_report": "writing the report",
    "report": "writing the report",
}


@dataclass(frozen=True)
class Step:
    """``seconds`` is the estimate of its work, and ``log`` the file that takes its output."""

    rule: str
    dataset: str = ""
    method: str = ""
    seconds: float = 0
    log: str = ""

    def __str__(self) -> str:
        known = (words for start, words in _ACTIVITIES.items() if self.rule.startswith(start))
        subject = " on ".join(filter(None, (self.method, self.dataset)))
        activity = next(known, f"running the rule {self.rule}{' for' * bool(subject)}")
        return f"{activity} {subject}".strip()

    @property
    def reads_inputs(self) -> bool:
        return self.rule.startswith(tuple(_READING))

    @property
    def prints(self) -> bool:
        """Whether the job itself writes to the terminal."""
        return self.rule.startswith("download")
