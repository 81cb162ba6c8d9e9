from job import job, resumable_folder

from aggmap.benchmark.map_fitting import mapped_folds, mapped_rows, pooled_rows, save_map
from aggmap.benchmark.splits import load_split_data
from aggmap.spec.sizes import Part

with job() as snakemake, resumable_folder(snakemake) as (folder, progress):
    map_fit, pool = snakemake.params.map_fit, snakemake.input.pool
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold in mapped_folds(splits, map_fit)[Part.parse(snakemake.wildcards.part).items]:
        table = pooled_rows(pool) if pool else mapped_rows(map_fit, dataset, fold)
        progress.once(fold.name, save_map, map_fit, table, fold, folder)
