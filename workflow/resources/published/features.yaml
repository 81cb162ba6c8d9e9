# The lists of features that claims.yaml names, from the result files of Shen et al. (2022).

# By importance, from paper/03_COVID-19/saved_model/feature_importance.xlsx
cov_d_top_10:
  ["7654", "8215", "6361", "3044", "7612", "8568", "8589", "3651", "3609", "4138"]
cov_d_top_30:
  ["7654", "8215", "6361", "3044", "7612", "8568", "8589", "3651", "3609", "4138", "11735",
   "7349", "4574", "6964", "5402", "5382", "5256", "8742", "4160", "4636", "4715", "14692",
   "5950", "5869", "10096", "4532", "7765", "10116", "4901", "3754"]

# The 39 peaks with p < 0.05 in Nachtigall et al. (2020) Nat Biotechnol 38:1168
cov_d_significant:
  ["3044", "3095", "3112", "3152", "3256", "3337", "3358", "3372", "3443", "3464", "3476", "3487",
   "3651", "3754", "3915", "3981", "4138", "4160", "4532", "4574", "4636", "4901", "4966", "5218",
   "5236", "5382", "5950", "6192", "6361", "6964", "7612", "7654", "8215", "8452", "9956",
   "10116", "10444", "11011", "14692"]

# By importance, from paper/03_COV19_Severe/results/feature_importance.xlsx
cov_s_top_50:
  - sphingomyelin (d18:2/23:0, d18:1/23:1, d17:1/24:1)*
  - ergothioneine
  - sphingomyelin (d18:1/20:1, d18:2/20:0)*
  - thyroxine
  - N-acetyltryptophan
  - 1-carboxyethylleucine
  - 1-(1-enyl-stearoyl)-2-arachidonoyl-GPE (P-18:0/20:4)*
  - 1-(1-enyl-stearoyl)-2-linoleoyl-GPE (P-18:0/18:2)*
  - 1-arachidonoyl-GPC* (20:4)*
  - Q6EMK4
  - prolylglycine
  - 4-ethylphenyl sulfate
  - N-acetylphenylalanine
  - Q04721
  - glycerol 3-phosphate
  - 2-isopropylmalate
  - genistein sulfate*
  - 1-palmitoyl-2-oleoyl-GPI (16:0/18:1)*
  - arginine
  - Q8IXL6
  - sphingomyelin (d17:1/16:0, d18:1/15:0, d16:1/17:0)*
  - 1-stearoyl-2-arachidonoyl-GPC (18:0/20:4)
  - inosine
  - 1-(1-enyl-palmitoyl)-2-oleoyl-GPC (P-16:0/18:1)*
  - 1-(1-enyl-palmitoyl)-2-oleoyl-GPE (P-16:0/18:1)*
  - stearoylcholine*
  - 1-palmitoyl-2-palmitoleoyl-GPC (16:0/16:1)*
  - 1-palmitoyl-GPC (16:0)
  - A0A0B4J2D9
  - N-acetylvaline
  - 1-palmitoyl-GPE (16:0)
  - P08253
  - 5,6-dihydrouracil
  - 3beta,7alpha-dihydroxy-5-cholestenoate
  - 1-palmitoyl-2-oleoyl-GPC (16:0/18:1)
  - 2-pyrrolidinone
  - 1-myristoyl-2-palmitoyl-GPC (14:0/16:0)
  - P22352
  - 2'-O-methylcytidine
  - tryptophan betaine
  - Q9NPH3
  - tigloylglycine
  - P49908
  - A0A075B6S6
  - P08294
  - Q9NPR2
  - N-acetylasparagine
  - 1-oleoyl-2-docosahexaenoyl-GPC (18:1/22:6)*
  - sphingomyelin (d18:1/17:0, d17:1/18:0, d19:1/16:0)
  - sphingomyelin (d18:2/14:0, d18:1/14:1)*
