"""Which files a dataset entry reads, and where the public ones come from."""

from dataclasses import dataclass
from pathlib import Path

from aggmap.spec.dataset import DatasetSpec, File, Name

_GEO = "https://ftp.ncbi.nlm.nih.gov/geo/series/{stem}nnn/{series}/matrix/"
_FIREHOSE = "https://gdac.broadinstitute.org/runs/stddata__2016_01_28/data/{cohort}/20160128/"
_FIREHOSE_ARCHIVE = (
    "gdac.broadinstitute.org_{cohort}.Merge_rnaseqv2__illuminahiseq_rnaseqv2__unc_edu"
    "__Level_3__RSEM_genes_normalized__data.Level_3.2016012800.0.0.tar.gz"
)


@dataclass(frozen=True)
class RemoteFile:
    """The addresses of a public file, to be tried in turn, and its checksum if one is known.

    Attributes
    ----------
    md5_url : str, optional
        Where its host may publish a checksum.
    geo_folder : str, optional
        For a GEO series, the page that lists its matrices, one for each platform.
    """

    urls: list[str]
    sha256: str | None = None
    md5_url: str | None = None
    geo_folder: str | None = None


def remote_files(entry: DatasetSpec) -> dict[str, RemoteFile]:
    """The files to download for ``entry``, by their paths in the downloads folder.

    Examples
    --------
    >>> list(remote_files(DatasetSpec(geo="GSE10245")))
    ['geo/GSE10245_series_matrix.txt.gz']
    """
    offered = {
        f"{folder}/{name}": RemoteFile(
            [url + name if url.endswith("/") else url for url in source.url], sha256
        )
        for folder, source in entry.download.items()
        for name, sha256 in source.files.items()
    }
    files = {path: offered[path] for path in _named_paths(entry) if path in offered}
    if entry.geo:
        series, path = entry.geo.partition("-")[0], geo_path(entry.geo)
        folder = _GEO.format(stem="GSE" + series.removeprefix("GSE")[:-3], series=series)
        files[path] = RemoteFile([folder + Path(path).name], geo_folder=folder)
    for cohort in entry.firehose:
        path = firehose_path(cohort)
        url = _FIREHOSE.format(cohort=cohort) + Path(path).name
        files[path] = RemoteFile([url], md5_url=f"{url}.md5")
    for part in _parts(entry):
        files |= remote_files(part)
    return files


def local_files(entry: DatasetSpec) -> list[str]:
    """The user's own files that `prepare` reads for ``entry``."""
    remote = remote_files(entry)
    named = _named_paths(entry) + [path for part in _parts(entry) for path in local_files(part)]
    return [path for path in dict.fromkeys(named) if path not in remote]


def locate(file: File, entry: DatasetSpec, downloads: Path) -> tuple[Path, Name | None]:
    """Where one of the entry's files lies, and the sheet to read if it is a workbook."""
    path = downloads / file.path if file.path in remote_files(entry) else Path(file.path)
    return path, entry.sheet if file.sheet is None else file.sheet


def geo_path(accession: str) -> str:
    return f"geo/{accession}_series_matrix.txt.gz"


def firehose_path(cohort: str) -> str:
    return f"derived/firehose/{_FIREHOSE_ARCHIVE.format(cohort=cohort)}"


def _parts(entry: DatasetSpec) -> list[DatasetSpec]:
    return [*entry.block_entries.values(), *entry.cohort_entries.values()]


def _named_paths(entry: DatasetSpec) -> list[str]:
    files = [*entry.table, *entry.labels, entry.features, entry.feature_groups, entry.unlabelled]
    files.append(entry.display_names)
    return [file.path for file in files if file]
