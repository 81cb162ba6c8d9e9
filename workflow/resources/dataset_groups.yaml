# Names that stand for several datasets in `run.datasets`.

covid: [cov_d, cov_s]
gut: [gut_cirrhosis, gut_crc, gut_ibd, gut_obesity, gut_t2d]
panels: [panel_stad_stage, panel_stad_grade, panel_coadread_stage]
small_omics:
  [cov_d, cov_s, gut_cirrhosis, gut_crc, gut_ibd, gut_obesity, gut_t2d, crc_countries, khan, golub,
   panel_stad_stage, panel_stad_grade, panel_coadread_stage]

# No two of these share patients. That leaves out gut_ibd, which has about 60 samples of
# gut_obesity, and mi_morgan_ibd, which has 17 patients of mb_franzosa_ibd.
suite:
  [tx_alon_colon, tx_singh_prostate, tx_pomeroy_cns_outcome, tx_vantveer_prognosis,
   tx_pandey_asthma, tx_best_platelets, tx_blaveri_bladder, tx_bhattacharjee_lung,
   tx_tomlins_prostate, mr_neerincx_response, cn_gravier_breast, me_hansen_cancer,
   pr_bader_alzheimer, pr_craigschapiro_impairment, pr_karayel_parkinson, pr_tcga_kirc_stage,
   pr_tcga_blca_stage, mb_mtbls90_sex, mb_mtbls92_chemo, mb_jacobs_ibd, mb_kim_adenoma,
   mb_yachida_crc, mb_franzosa_ibd, mb_lilikoi_breast, mb_qmdiab_t2d, mi_gevers_cd_ileum,
   mi_kostic_tumour, mi_turnbaugh_obesity, mi_ravel_nugent, mi_alzheimer_16s, mi_autism_16s,
   mi_spondylitis_wgs, mi_parkinson_wgs, mi_nafld_16s, mi_schubert_cdi, cov_d, cov_s, khan, golub,
   panel_stad_grade, panel_coadread_stage, gut_cirrhosis, gut_crc, gut_obesity, gut_t2d,
   crc_countries_no_france]

tcga_s:
  [brca_stage, coad_stage, kirc_stage, skcm_stage, stad_stage, lihc_stage, luad_stage, lusc_stage,
   thca_stage, ucec_stage]
tcga_g:
  [cesc_grade, hnsc_grade, kirc_grade, lgg_grade, lihc_grade, paad_grade, stad_grade, ucec_grade]
tcga_sg:
  [brca_stage, coad_stage, kirc_stage, skcm_stage, stad_stage, lihc_stage, luad_stage, lusc_stage,
   thca_stage, ucec_stage, cesc_grade, hnsc_grade, kirc_grade, lgg_grade, lihc_grade, paad_grade,
   stad_grade, ucec_grade]
tcga_panels:
  [tcga_panel_brca_stage, tcga_panel_coad_stage, tcga_panel_kirc_stage, tcga_panel_skcm_stage,
   tcga_panel_stad_stage, tcga_panel_lihc_stage, tcga_panel_luad_stage, tcga_panel_lusc_stage,
   tcga_panel_ucec_stage, tcga_panel_hnsc_grade, tcga_panel_kirc_grade, tcga_panel_lgg_grade,
   tcga_panel_lihc_grade, tcga_panel_paad_grade, tcga_panel_stad_grade, tcga_panel_ucec_grade]
smith:
  [smith_brca_stage, smith_coad_stage, smith_kirc_stage, smith_skcm_stage, smith_stad_stage,
   smith_lihc_stage, smith_luad_stage, smith_lusc_stage, smith_thca_stage, smith_ucec_stage,
   smith_cesc_grade, smith_hnsc_grade, smith_kirc_grade, smith_lgg_grade, smith_lihc_grade,
   smith_paad_grade, smith_stad_grade, smith_ucec_grade]

yu_tumour:
  [yu_brca_tumour, yu_coad_tumour, yu_coadread_tumour, yu_hnsc_tumour, yu_kich_tumour,
   yu_kipan_tumour, yu_kirc_tumour, yu_kirp_tumour, yu_lihc_tumour, yu_luad_tumour,
   yu_lusc_tumour, yu_prad_tumour, yu_thca_tumour, yu_ucec_tumour]
yu_stage:
  [yu_brca_stage, yu_blca_stage, yu_coad_stage, yu_coadread_stage, yu_hnsc_stage, yu_kipan_stage,
   yu_kirc_stage, yu_kirp_stage, yu_lihc_stage, yu_luad_stage, yu_lusc_stage, yu_thca_stage]
yu_lung:
  [yu_gse10245_histology, yu_gse11969_histology, yu_gse41271_histology, yu_gse42127_histology,
   yu_gse11969_stage, yu_gse41271_stage, yu_gse42127_stage]
