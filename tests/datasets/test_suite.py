"""The group `suite`, and its real files where a mirror holds them."""

import numpy as np
import pytest

from aggmap.datasets.overlap import Fingerprint, find_families
from aggmap.datasets.prepare import prepare
from aggmap.datasets.transforms import apply_transform

# The number of groups and the mean of the untransformed values, from a separate reading of the
# same files. Preparing itself verifies each shape and class count.
READ_SEPARATELY = {
    "tx_alon_colon": (62, 403.787),
    "tx_singh_prostate": (102, 26.1919),
    "tx_pomeroy_cns_outcome": (60, 0),
    "cn_gravier_breast": (168, 0.0184967),
    "mb_mtbls90_sex": (968, 15.9205),
    "mb_mtbls92_chemo": (80, 42.0278),
    "mb_jacobs_ibd": (21, 9.41715),
    "mb_kim_adenoma": (240, -0.0376925),
    "mb_yachida_crc": (197, 730.101),
    "mi_gevers_cd_ileum": (140, 0.915306),
    "mi_kostic_tumour": (86, 5.31884),
    "mi_morgan_ibd": (128, 5.90255),
    "mi_turnbaugh_obesity": (54, 6.90027),
    "mi_ravel_nugent": (342, 3.90258),
    "pr_bader_alzheimer": (197, 2.14928e06),
    "pr_craigschapiro_impairment": (333, 2.54332),
    "mi_alzheimer_16s": (171, 0.00614468),
    "mi_autism_16s": (286, 0.00512528),
    "mi_spondylitis_wgs": (211, 0.00252187),
    "mi_parkinson_wgs": (80, 0.00299118),
    "mi_nafld_16s": (85, 0.00300695),
    "mi_schubert_cdi": (182, 0.00359712),
    "mb_franzosa_ibd": (155, 1918.45),
    "mb_lilikoi_breast": (207, 1.30538),
    "mb_qmdiab_t2d": (310, 0),
    "pr_karayel_parkinson": (79, 167964),
    "pr_tcga_kirc_stage": (475, 0.0183088),
    "pr_tcga_blca_stage": (342, 0.0126656),
    "tx_vantveer_prognosis": (78, -0.0768198),
    "tx_pandey_asthma": (190, 9.47886),
    "tx_best_platelets": (81, 110.643),
    "tx_blaveri_bladder": (80, 0.0134344),
    "tx_bhattacharjee_lung": (197, 122.859),
    "tx_tomlins_prostate": (104, -0.000700116),
    "mr_neerincx_response": (88, 0.00239332),
    "me_hansen_cancer": (100, 0.567962),
}


def test_each_task_names_its_kind_and_fixes_its_size(catalogue):
    entries = [catalogue.dataset(id, "strict") for id in catalogue.groups["suite"]]
    assert len(entries) == 46
    assert all(it.omics and it.expect.features and it.expect.classes for it in entries)
    assert set(catalogue.groups["suite"]).isdisjoint(catalogue.groups["tcga_panels"])


@pytest.mark.slow
def test_real_tasks_have_the_right_values_and_share_no_samples(catalogue, mirror, subtests):
    fingerprints = {}
    for id in dict.fromkeys([*catalogue.groups["suite"], *READ_SEPARATELY]):
        with subtests.test(id):
            entry = catalogue.dataset(id, "strict")
            dataset = prepare(entry.replace(transform=None), mirror)
            fingerprints[id] = Fingerprint.of(dataset)
            assert not np.isinf(apply_transform(dataset.table, entry.transform)).any(axis=None)
            assert dataset.warnings == [entry.caveat] * bool(entry.caveat)
            if id in READ_SEPARATELY:
                values = dataset.table.to_numpy(float)
                if entry.omics == "metabolomics":  # their zeros were counted in the mean
                    values = np.nan_to_num(values)
                n_groups, mean = READ_SEPARATELY[id]
                assert len(set(dataset.group_ids)) == n_groups
                assert np.nanmean(values) == pytest.approx(mean, rel=5e-5, abs=1e-8)
    assert find_families(fingerprints) == {id: id for id in fingerprints}
