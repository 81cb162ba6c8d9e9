"""After each fault, the same command ends with the tables of an undisturbed run."""

import hashlib
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

pytestmark = pytest.mark.slow

TABLES = "collect_results"  # a target that spares each run the drawing of its report
CACHED = "downloads/set/table.csv"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content, stalls = self.server.content, self.server.stalls
        self.server.stalls = False
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:100] if stalls else content)
        if stalls:
            self.rfile.read()  # until the client is gone

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def server(make_dataset):
    dataset = make_dataset(48)
    with (
        pytest.MonkeyPatch.context() as patch,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        patch.setenv("no_proxy", "127.0.0.1")
        server.content = dataset.table.assign(diagnosis=dataset.labels).to_csv().encode()
        server.stalls = False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def config(server, methods):
    return f"""
name: study
run: {{datasets: [sepsis], methods: [{methods}]}}
cv: {{outer: 3, inner: 2}}
methods: {{aggmapnet: {{params: {{epochs: 4, kernel_size: 3}}}}}}
datasets:
  sepsis:
    table: set/table.csv
    label: diagnosis
    download:
      set:
        url: http://127.0.0.1:{server.server_port}/
        files: {{table.csv: "{hashlib.sha256(server.content).hexdigest()}"}}
"""


@pytest.fixture(scope="module")
def undisturbed(server, new_project):
    """The tables of runs on one core in a plainly named folder, by their method."""
    project, tables = new_project("plain"), {}
    for method in ("lgr", "aggmapnet"):
        project.write("config.yaml", config(server, method))
        project.run(TABLES, cores=1)
        tables[method] = project.tables()
    return tables


def test_two_cores_in_a_folder_with_spaces_and_accents(project, server, undisturbed):
    assert project.folder.name == "étude 1"
    project.write("config.yaml", config(server, "aggmapnet"))
    project.run(TABLES, cores=2)
    project.assert_tables_equal(undisturbed["aggmapnet"])


@pytest.mark.parametrize(
    ("method", "moment"),
    [
        pytest.param("lgr", f"{CACHED}.*.partial", id="download"),
        pytest.param("aggmapnet", "results/*/work/maps/*/*/*.unfinished", id="map fit"),
        pytest.param("aggmapnet", "results/*/work/cells/*/*/*/*.unfinished/*", id="training"),
    ],
)
def test_a_kill(project, server, undisturbed, method, moment):
    project.write("config.yaml", config(server, method))
    server.stalls = moment.startswith(CACHED)
    project.kill_at(moment, TABLES)
    assert list(project.folder.glob(moment))
    project.run(TABLES)
    project.assert_tables_equal(undisturbed[method])
    assert not list(project.folder.glob(moment))


def test_a_corrupt_download(project, server, undisturbed):
    project.write("config.yaml", config(server, "lgr"))
    project.run("download")
    # Still a readable table, so only its checksum can tell.
    (project.folder / CACHED).write_bytes(server.content.replace(b"-0.", b"-9."))
    assert "fetching it again" in project.run(TABLES)
    project.assert_tables_equal(undisturbed["lgr"])

    shutil.rmtree(project.folder / "downloads")
    assert not project.pending(TABLES)


def test_a_changed_table(project, server, undisturbed):
    project.write("config.yaml", config(server, "lgr").split("    download:")[0])
    table = project.folder / "set/table.csv"
    table.parent.mkdir()
    table.write_bytes(server.content.replace(b"-0.", b"-9."))
    project.run(TABLES)
    with pytest.raises(AssertionError, match="different"):
        project.assert_tables_equal(undisturbed["lgr"])
    table.write_bytes(server.content)
    os.utime(table, (0, 0))  # as when an older file is moved into its place
    project.run(TABLES)
    project.assert_tables_equal(undisturbed["lgr"])


def test_two_experiments_side_by_side(project, server, undisturbed):
    project.write("config.yaml", config(server, "lgr"))
    runs = {name: project.start(TABLES, "--config", f"name={name}") for name in ("one", "two")}
    assert [running.wait() for running in runs.values()] == [0, 0]
    for name in runs:
        project.results = project.results.with_name(name)
        project.assert_tables_equal(undisturbed["lgr"])
        assert not project.pending(TABLES, "--config", f"name={name}")
