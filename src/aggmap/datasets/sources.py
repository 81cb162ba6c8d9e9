"""Which files a dataset entry reads, and where the public ones come from."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

Entry = Mapping[str, Any]

_FILE_KEYS = ("table", "labels", "features", "feature_groups", "unlabelled")

_GEO = "https://ftp.ncbi.nlm.nih.gov/geo/series/{stem}nnn/{series}/matrix/"
_FIREHOSE = "https://gdac.broadinstitute.org/runs/stddata__2016_01_28/data/{cohort}/20160128/"
_FIREHOSE_ARCHIVE = (
    "gdac.broadinstitute.org_{cohort}.Merge_rnaseqv2__illuminahiseq_rnaseqv2__unc_edu"
    "__Level_3__RSEM_genes_normalized__data.Level_3.2016012800.0.0.tar.gz"
)


def remote_files(entry: Entry) -> dict[str, dict[str, Any]]:
    """The files to download for ``entry``: path in the downloads folder -> urls and sha256.

    Examples
    --------
    >>> list(remote_files({"geo": "GSE10245"}))
    ['geo/GSE10245_series_matrix.txt.gz']
    """
    offered = {
        f"{folder}/{name}": _remote(source["url"], name, sha256)
        for folder, source in (entry.get("download") or {}).items()
        for name, sha256 in source["files"].items()
    }
    files = {path: offered[path] for path in _named_paths(entry) if path in offered}
    if accession := entry.get("geo"):
        series = accession.partition("-")[0]
        folder = _GEO.format(stem="GSE" + series.removeprefix("GSE")[:-3], series=series)
        files[geo_path(accession)] = _remote(folder, Path(geo_path(accession)).name)
    for cohort in entry.get("firehose") or ():
        path = firehose_path(cohort)
        files[path] = _remote(_FIREHOSE.format(cohort=cohort), Path(path).name)
    return files


def local_files(entry: Entry) -> list[str]:
    """The user's own files that `prepare` reads for ``entry``."""
    remote = remote_files(entry)
    return [path for path in dict.fromkeys(_named_paths(entry)) if path not in remote]


def locate(entry: Entry, key: str, downloads: Path) -> list[tuple[Path, Any]]:
    """Where each file under ``key`` lies, and the sheet to read if it is a workbook."""
    remote = remote_files(entry)
    return [
        (
            downloads / file["path"] if file["path"] in remote else Path(file["path"]),
            file.get("sheet", entry.get("sheet")),
        )
        for file in _files(entry, key)
    ]


def file_names(entry: Entry, key: str) -> list[str]:
    """What the column ``file`` calls each file under ``key``: its path, and any ``:sheet``."""
    return [
        ":".join(str(file[part]) for part in ("path", "sheet") if part in file)
        for file in _files(entry, key)
    ]


def geo_path(accession: str) -> str:
    return f"geo/{accession}_series_matrix.txt.gz"


def firehose_path(cohort: str) -> str:
    return f"derived/firehose/{_FIREHOSE_ARCHIVE.format(cohort=cohort)}"


def as_list(value: Any) -> list[Any]:
    """Wherever an entry takes a list, one item may stand alone."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _files(entry: Entry, key: str) -> list[Entry]:
    return [
        file if isinstance(file, Mapping) else {"path": str(file)}
        for file in as_list(entry.get(key))
    ]


def _named_paths(entry: Entry) -> Iterator[str]:
    return (file["path"] for key in _FILE_KEYS for file in _files(entry, key))


def _remote(urls: str | list[str], name: str, sha256: str | None = None) -> dict[str, Any]:
    full = [url + name if url.endswith("/") else url for url in as_list(urls)]
    return {"urls": full, "sha256": sha256}
