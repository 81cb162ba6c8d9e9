"""What the TCGA gene panels need of the readers, and the panels themselves."""

from zipfile import ZipFile

import numpy as np
import pytest

from aggmap.datasets.prepare import prepare
from aggmap.errors import InputError

TABLE = "id,site,A_rna,A_mut,B_rna,diagnosis\na,X,1,0,5,y\nb,Y,2,1,4,n\nc,X,3,1,9,n\nd,Z,7,0,1,y\n"


def test_a_zip_is_read_if_it_holds_one_table(read):
    with ZipFile("t.zip", "w") as archive:
        archive.mkdir("folder")
        archive.writestr("folder/t.csv", TABLE)
    assert read(table="t.zip", drop="site").table["B_rna"].tolist() == [5, 4, 9, 1]
    with ZipFile("t.zip", "a") as archive:
        archive.writestr("other.csv", TABLE)
    with pytest.raises(InputError, match="holds 2 files"):
        read(table="t.zip")


def test_a_pattern_chooses_the_features_before_any_is_read_as_a_number(read):
    assert list(read(table=TABLE, feature_pattern="_rna$").table) == ["A_rna", "B_rna"]
    for pattern, message in (("_cnv$", "matches none of"), ("(", "no regular expression")):
        with pytest.raises(InputError, match=message):
            read(table=TABLE, feature_pattern=pattern)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("id", "counts"), [("tcga_panel_lgg_grade", [229, 249]), ("tcga_panel_ucec_stage", [79, 68])]
)
def test_real_panels_have_one_row_a_patient(catalogue, mirror, id, counts):
    dataset = prepare(catalogue.dataset(id, "published"), mirror)
    assert np.bincount(dataset.codes).tolist() == counts
    assert dataset.table.index.str.fullmatch(r"TCGA-\w\w-\w{4}").all()
