# Metabolomes of the group `suite`.

mb_mtbls90_sex:
  title: Sex, from plasma metabolites
  credit: MetaboLights MTBLS90, as curated in CIMCB/MetabComparisonBinaryML; no licence is stated
  omics: metabolomics
  download:
    suite/cimcb:
      url: https://raw.githubusercontent.com/CIMCB/MetabComparisonBinaryML/3b3cc4ec6837fc6b6c01ad97df3eca1c76d17c6f/
      files:
        notebooks/data/MTBLS90.xlsx: 61c87e373944eec8e4598b496b72db983be898620854a2a47f9790a8c186501e
  table: {path: suite/cimcb/notebooks/data/MTBLS90.xlsx, sheet: Data}
  id: SampleID
  feature_pattern: ^M\d+$
  label: Class
  classes: {female: 0, male: 1}
  expect: {samples: 968, features: 189, classes: {female: 483, male: 485}}

mb_mtbls92_chemo:
  title: Breast cancer, before against after chemotherapy
  credit: MetaboLights MTBLS92, as curated in CIMCB/MetabComparisonBinaryML; no licence is stated
  omics: metabolomics
  download:
    suite/cimcb:
      url: https://raw.githubusercontent.com/CIMCB/MetabComparisonBinaryML/3b3cc4ec6837fc6b6c01ad97df3eca1c76d17c6f/
      files:
        notebooks/data/MTBLS92.xlsx: a7327af35b06e9daf1a0f287ad8f232eb7b9ec16b2e62e3d3b7050110d6d7a61
  table: {path: suite/cimcb/notebooks/data/MTBLS92.xlsx, sheet: Data}
  id: SampleID
  feature_pattern: ^M\d+$
  label: Class
  classes: {before: 0, after: 1}
  # Patients gave two samples but have no ids, so all who share these stay together.
  group: [Menopause, ER, Grade, Her2, N-stage, T-stage]
  missing: 0
  transform: log10
  impute: half_minimum
  expect: {samples: 253, features: 138, classes: {before: 142, after: 111}}

mb_jacobs_ibd:
  title: Inflammatory bowel disease in families, from stool metabolites
  credit: >-
    Jacobs et al. (2016) doi:10.1016/j.jcmgh.2016.06.004, as curated by the Borenstein lab; MIT
    licence
  omics: metabolomics
  download:
    suite/borenstein:
      url: https://raw.githubusercontent.com/borenstein-lab/microbiome-metabolome-curated-data/89a519d8c832008fbc6e650453e83e2f04858d02/
      files:
        data/processed_data/JACOBS_IBD_FAMILIES_2016/mtb.tsv: a97741ecf4dbd78d23726d302addb8a3ad1058174e45f46ce53a0fe910a4ae7f
        data/processed_data/JACOBS_IBD_FAMILIES_2016/metadata.tsv: 4eca9204d6d3fceb76a64ac2f25dda4744330f1b27a23b18220a1993bbab543f
  table: suite/borenstein/data/processed_data/JACOBS_IBD_FAMILIES_2016/mtb.tsv
  labels: suite/borenstein/data/processed_data/JACOBS_IBD_FAMILIES_2016/metadata.tsv
  id: Sample
  label: Study.Group
  classes: {control: Normal, IBD: [CD, UC]}
  group: Family_ID
  missing: 0
  transform: log10
  impute: half_minimum
  expect: {samples: 90, features: 4626, classes: {IBD: 36, control: 54}}

mb_kim_adenoma:
  title: Colorectal adenoma and carcinoma, from stool metabolites
  credit: >-
    Kim et al. (2020) doi:10.1128/mBio.03186-19, as curated by the Borenstein lab; MIT licence
  omics: metabolomics
  download:
    suite/borenstein:
      url: https://raw.githubusercontent.com/borenstein-lab/microbiome-metabolome-curated-data/89a519d8c832008fbc6e650453e83e2f04858d02/
      files:
        data/processed_data/KIM_ADENOMAS_2020/mtb.tsv: 3173a610338b2821b20007d229954cae53babd301eab7ccbe4b02067f55d8d41
        data/processed_data/KIM_ADENOMAS_2020/metadata.tsv: 059b2da66c850162460f962cb5027024f2f9e338fd5db14328341e71d1d0ac7e
  table: suite/borenstein/data/processed_data/KIM_ADENOMAS_2020/mtb.tsv
  labels: suite/borenstein/data/processed_data/KIM_ADENOMAS_2020/metadata.tsv
  id: Sample
  label: Study.Group
  classes: {control: Control, adenoma: Adenoma, carcinoma: Carcinoma}
  expect: {samples: 240, features: 462, classes: {adenoma: 102, carcinoma: 36, control: 102}}

mb_yachida_crc:
  title: Colorectal cancer, from stool metabolites
  credit: >-
    Yachida et al. (2019) doi:10.1038/s41591-019-0458-7, as curated by the Borenstein lab; MIT
    licence
  omics: metabolomics
  download:
    suite/borenstein:
      url: https://raw.githubusercontent.com/borenstein-lab/microbiome-metabolome-curated-data/89a519d8c832008fbc6e650453e83e2f04858d02/
      files:
        data/processed_data/YACHIDA_CRC_2019/mtb.tsv: b1fa4d0b2160c221d55ade9ba13303b76c52b85601b10f00e23d4effdc293fe2
        data/processed_data/YACHIDA_CRC_2019/metadata.tsv: aca580f5793223e218c627ee2d34fb5953ff1b1debd0ec44c6a5e7362b8ed7e4
  table: suite/borenstein/data/processed_data/YACHIDA_CRC_2019/mtb.tsv
  labels: suite/borenstein/data/processed_data/YACHIDA_CRC_2019/metadata.tsv
  id: Sample
  label: Study.Group
  where: {Shared.w.ERAWIJANTARI_2020: false}
  classes: {control: Healthy, CRC: [Stage_I_II, Stage_III_IV]}
  drop_constant: true
  missing: 0
  transform: log10
  impute: half_minimum
  expect: {samples: 197, features: 429, classes: {CRC: 123, control: 74}}

mb_franzosa_ibd:
  title: Crohn's disease and ulcerative colitis, from stool metabolites
  credit: Franzosa et al. (2019), through the R package IntegratedLearner; MIT licence
  omics: metabolomics
  download:
    suite/integratedlearner:
      url: https://raw.githubusercontent.com/himelmallick/IntegratedLearner/980079ff19864d7ddc606be4f5a024dc16d4728f/
      files:
        data/FranzosaE_2019_CuratedMetabolome.RData: ef3459c656c84978f94951ca26d0bc236cb3ceb5e0f2e58cc8255e9bf7babadd
        data/FranzosaE_2019_CuratedMetadata.RData: f7d42a4ba4485479c13af02aa7f5455307fde4bdb0ea6279728d9c8ac20c38d9
  table: suite/integratedlearner/data/FranzosaE_2019_CuratedMetabolome.RData
  labels: suite/integratedlearner/data/FranzosaE_2019_CuratedMetadata.RData
  id: X
  label: diseaseCat
  classes: [Control, CD, UC]
  missing: 0
  transform: log10
  impute: half_minimum
  expect: {samples: 155, features: 346, classes: {CD: 68, Control: 34, UC: 53}}

mb_lilikoi_breast:
  title: Breast cancer, from plasma metabolites
  credit: >-
    Alakwaa, Huang and Garmire (2018) doi:10.1101/283408, through the R package lilikoi; GPL-2
  omics: metabolomics
  download:
    suite/lilikoi:
      url: https://raw.githubusercontent.com/lanagarmire/lilikoi/24498267dd3472bbd45cabb1afd073f6d9f2cc74/
      files:
        inst/extdata/plasma_breast_cancer.csv: 5cda462cc186272ab339d2dfe33b51ace3e7f48b94a841ae5712e9b4238aa5fc
  table: suite/lilikoi/inst/extdata/plasma_breast_cancer.csv
  label: Label
  classes: [Normal, Cancer]
  missing: 0
  transform: log10
  impute: half_minimum
  expect: {samples: 207, features: 227, classes: {Cancer: 126, Normal: 81}}

mb_qmdiab_t2d:
  title: Type 2 diabetes, from plasma metabolites
  credit: >-
    QMDiab, through Do et al. (2018) doi:10.1093/bioinformatics/bty650 and the R package MoDentify;
    Artistic-2.0
  omics: metabolomics
  download:
    suite/modentify:
      url: https://raw.githubusercontent.com/krumsieklab/MoDentify/c748917b6dd99bb0060370ae945e7418ee199f47/
      files:
        data/qmdiab.data.RData: b0d29c3694b0ff262355089ea28e43d95795b245e833e559927e8f6e0849fa8a
        data/qmdiab.phenos.RData: 6f31302c3cadf2fa6bea70a17a5301dde36a34f73cbff621b221d8c656c7a10b
  table: suite/modentify/data/qmdiab.data.RData
  samples_in: rows
  feature_pattern: "^P::"  # plasma, not urine or saliva
  labels: suite/modentify/data/qmdiab.phenos.RData
  labels_in_order: true
  label: T2D
  classes: {control: 0, T2D: 1}
  expect: {samples: 310, features: 501, classes: {control: 160, T2D: 150}}
