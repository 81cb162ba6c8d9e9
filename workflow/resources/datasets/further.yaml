# Small real omics sets that none of the papers used. They give the benchmark breadth.

gut_cirrhosis:
  title: Gut microbiome, cirrhosis
  credit: Public case-control metagenomes, as compiled by the AggMap authors
  omics: microbiome
  download:
    gut-species:
      url: https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/a5b82316b2107c3d8f3e1924185388f11061bad2/paper/metagenomics/01_benchmark/01_data/species_level/
      files:
        CRC/abundance.tsv: ec14e9be5a12a40355c384d44211880322f3a49f4a3f3184480b6403e8f7b8b9
        CRC/labels.txt: f0d38b3f5d058bcca7bf49a027fdc80e505f065861c53ab831498b35949095bf
        Cirrhosis/abundance.tsv: 18b64c133907d33ba1d683a5f0044aae1399f2231e19039d79acfcb55f0cc92a
        Cirrhosis/labels.txt: 9625e902e16a19fd4d81e2bb0607608a40e9637a2a5070f65677c46168adb500
        IBD/abundance.tsv: 0bdb771a6e800867087482a5aeafa03d0633939bb58f57a788d04837ece971f4
        IBD/labels.txt: a8caf8257d5ec6608bf7c87f46b5cdc187676f9459da48a0f8af1559705b8d6d
        Obesity/abundance.tsv: 5b69ed0ecd22bca0a616b78058cc160e4af8c675d7bab7db870bdc7e37739927
        Obesity/labels.txt: 42ee3639adfeb5d5dcf09560318ec0c5ec52bf7a9b9e9060faf44ec3a7a296a6
        T2D/abundance.tsv: 34236d5bf668885b60159e2860e8be7ee4fc4dbb669e347058a7177e92827fd6
        T2D/labels.txt: 48529f948d471798a428e2e600bfef26be4fad2fbe7aec60b47e84bf87802c59
  format: abundance
  table: gut-species/Cirrhosis/abundance.tsv
  labels: gut-species/Cirrhosis/labels.txt
  label: label
  classes: {control: "n", cirrhosis: cirrhosis}
  transform: {name: log10, pseudocount: 1.0e-3}  # of percentages
  expect: {samples: 232, features: 542, classes: {control: 114, cirrhosis: 118}}

gut_crc:
  base: gut_cirrhosis
  title: Gut microbiome, colorectal cancer
  table: gut-species/CRC/abundance.tsv
  labels: gut-species/CRC/labels.txt
  classes: {control: "n", cancer: cancer}
  expect: {samples: 95, features: 507, classes: {control: 47, cancer: 48}}

# About 60 of its samples are also in gut_obesity.
gut_ibd:
  base: gut_cirrhosis
  title: Gut microbiome, inflammatory bowel disease
  table: gut-species/IBD/abundance.tsv
  labels: gut-species/IBD/labels.txt
  classes: {control: "n", ibd: ibd}
  expect: {samples: 110, features: 443, classes: {control: 85, ibd: 25}}

gut_obesity:
  base: gut_cirrhosis
  title: Gut microbiome, obesity
  table: gut-species/Obesity/abundance.tsv
  labels: gut-species/Obesity/labels.txt
  classes: {lean: leaness, obese: obesity}
  expect: {samples: 253, features: 465, classes: {lean: 89, obese: 164}}

gut_t2d:
  base: gut_cirrhosis
  title: Gut microbiome, type 2 diabetes
  table: gut-species/T2D/abundance.tsv
  labels: gut-species/T2D/labels.txt
  classes: {control: "n", t2d: t2d}
  expect: {samples: 440, features: 606, classes: {control: 217, t2d: 223}}

crc_countries:
  title: Colorectal cancer microbiomes of five countries
  credit: Wirbel et al. (2019) Nat Med 25:679
  omics: microbiome
  download:
    crc-countries:
      url: https://raw.githubusercontent.com/shenwanxiang/bidd-aggmap/649b0cb2444725bd4d9530c262937f2d2ef22e47/docs/source/_example_MEGMA/dataset/
      files:
        AUS_dfx.csv: 00211d3f07f279bc637f267b7009b26b7420c8b275d96720cb2abe64e8c98de3
        AUS_dfy.csv: 5a2182ff00753eb6463b3e86797a64d9c6358a769578583f841d406e21d4bde5
        CHN_dfx.csv: b47182d6abe905da1b3b62ddba52e309bccf2bf31781a20790042582ba7c109a
        CHN_dfy.csv: 36e11cdb0e1063e0974b0a2223abaa58a949909c11f65b510c91eee5b6662deb
        DEU_dfx.csv: 764b03556f46b59e12937e62c4ecb1b765f97618896ecf02387e02f24377e0ae
        DEU_dfy.csv: e386509425f40c7411f6f60535583989f1686c0ddd1b2c6bbb00cffaa02899bd
        FRA_dfx.csv: 871309c819b10f05931853d6dbb57991e10ac47e9a649d91eb820349216b4046
        FRA_dfy.csv: e2592a7a7c06aed2457a9255b0208acdf96d72b1e4a21a22882b02bd97ec5af1
        USA_dfx.csv: 4d1c22c48d5b8ca88a1d32351fae7f18cb6e976ebbbb4def1b532eaa207efc78
        USA_dfy.csv: f4bb9e02a70ba57ac64745dcdad211e391bed95e90ef718865bbe93334c15b37
  table: [crc-countries/AUS_dfx.csv, crc-countries/CHN_dfx.csv, crc-countries/DEU_dfx.csv,
          crc-countries/FRA_dfx.csv, crc-countries/USA_dfx.csv]
  labels: [crc-countries/AUS_dfy.csv, crc-countries/CHN_dfy.csv, crc-countries/DEU_dfy.csv,
           crc-countries/FRA_dfy.csv, crc-countries/USA_dfy.csv]
  label: Group
  classes: [CTR, CRC]
  leave_out: Country
  transform: {name: log10, pseudocount: 1.0e-5}  # of fractions
  expect: {samples: 575, features: 849, classes: {CTR: 290, CRC: 285}}

# The French cohort may share patients with gut_crc.
crc_countries_no_france:
  base: crc_countries
  title: Colorectal cancer microbiomes of four countries
  table: [crc-countries/AUS_dfx.csv, crc-countries/CHN_dfx.csv, crc-countries/DEU_dfx.csv,
          crc-countries/USA_dfx.csv]
  labels: [crc-countries/AUS_dfy.csv, crc-countries/CHN_dfy.csv, crc-countries/DEU_dfy.csv,
           crc-countries/USA_dfy.csv]
  expect: {samples: 461, features: 849, classes: {CTR: 229, CRC: 232}}

khan:
  title: Small round blue cell tumours
  credit: Khan et al. (2001) Nat Med 7:673, from the ISLP book's repository
  omics: transcriptomics
  download:
    khan-srbct:
      url: https://raw.githubusercontent.com/intro-stat-learning/ISLP/d8b3105d5f792c5d0256e5b04284a5f85e2cca2e/ISLP/data/
      files:
        Khan_xtest.csv: f620e7c092bebd62697c48d0eb586a94533aea9cc98b2ecb65a8c8c2bfe2d05d
        Khan_xtrain.csv: 12148ef490588eb8ac9de3edc89551962a0499bfe78f39726ad58d8d72fd8e90
        Khan_ytest.csv: 92fe0d43b0bb8351873102ca3651a39766c3708da37cf30042fa0fdc58ba01eb
        Khan_ytrain.csv: ac58f9c840e9e7c47bd17494cf0fe23e7fc9b5371e0d54c1a2a6038f45f637ab
  format: islp
  table: [khan-srbct/Khan_xtrain.csv, khan-srbct/Khan_xtest.csv]
  labels: [khan-srbct/Khan_ytrain.csv, khan-srbct/Khan_ytest.csv]
  label: label
  test: {column: part, value: test}
  expect: {samples: 83, features: 2308, classes: {1: 11, 2: 29, 3: 18, 4: 25}}

golub:
  title: Leukaemia, ALL against AML
  credit: Golub et al. (1999) Science 286:531
  omics: transcriptomics
  download:
    golub:
      url: https://raw.githubusercontent.com/ctlab/phantasus/1a705cf3ce8b76a696940297cb65e6fc3d7a64bf/inst/www/phantasus.js/jasmine/test_files/
      files:
        all_aml_train.gct: df370ad8b7faed57dd2eb7b4d3cf7a65851344a9fa46abdb295318f79b090b23
  table: golub/all_aml_train.gct
  label: sample
  label_pattern: ^(ALL|AML)
  classes: [ALL, AML]
  expect: {samples: 38, features: 7129, classes: {ALL: 27, AML: 11}}
