"""How well do models that were trained on complete samples bear missing values?"""

import numpy as np
import pandas as pd

from aggmap.spec.base import Levels, Number
from aggmap.spec.provenance import StudyRecord
from aggmap.studies.base import FoldStudy


class MissingValues(FoldStudy):
    shares: Levels[Number] = [0, 0.25, 0.5]

    words = StudyRecord(
        title="Missing values in test samples",
        column="missing_share",
        level_name="share of values missing",
        level_phrase="with {:.0%} of the values missing",
        procedure="Models were scored on test samples from which values were removed at random.",
    )

    def measure_fold(self, fold):
        draw = np.random.default_rng(fold.seed("missing")).random(fold.test.shape)
        return pd.concat(
            fold.predict(fold.test.mask(draw < share)).assign(missing_share=share)
            for share in self.shares
        )
