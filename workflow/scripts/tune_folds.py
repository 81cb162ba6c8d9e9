from job import job, resumable_folder

from aggmap.benchmark.evaluate import fold_fitter, tune_ahead
from aggmap.benchmark.mapping import fold_geometry
from aggmap.benchmark.progress import Progress
from aggmap.benchmark.splits import load_split_data
from aggmap.spec.sizes import Part

with job() as snakemake, resumable_folder(snakemake) as (folder, _):
    cell, fits = snakemake.params.cell, Part.parse(snakemake.wildcards.fits)
    dataset, splits = load_split_data(snakemake.input.data, snakemake.input.splits)
    for fold in splits.folds_of(snakemake.wildcards.part):
        geometry = fold_geometry(cell, fold, snakemake.input.maps)
        steps = Progress(folder).for_part(fold.name)  # they are this job's output
        fitter = fold_fitter(cell, dataset, fold, geometry, snakemake.threads, steps)
        tune_ahead(cell, dataset, fold, fitter, fits)
