"""A real scheduler and worker processes, on loopback, started as the manual says."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from manual import DOCS, fences
from pictures import draw, save
from scipy import sparse

import kintag
from kintag.errors import KintagError
from kintag.features.describe import describe_afar
from kintag.features.embedding import Embedder
from kintag.features.extract import extract

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")


@contextmanager
def cluster(folder, workers=2, protocol="tcp", environment=()):
    """The scheduler's address and all processes, the scheduler first."""
    record, processes = folder / "scheduler.json", []

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local, "--protocol", protocol]
        with (folder / f"{len(processes)}.log").open("w") as log:
            settings = os.environ | dict(environment)
            processes.append(subprocess.Popen(command, stderr=log, env=settings, cwd=folder))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", record)
        while not (record.exists() and record.read_text().endswith("}")):
            assert processes[0].poll() is None, (folder / "0.log").read_text()
            time.sleep(0.05)
        address = json.loads(record.read_text())["address"]
        for _ in range(workers):
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster")) as (address, _):
        yield address


@pytest.fixture
def paths(tmp_path):
    (tmp_path / "photos").mkdir()
    return [save(draw("ball", n), tmp_path / "photos" / f"{n}.png") for n in range(12)]


@pytest.fixture
def witness():
    """An extractor of a photo's mean colour and of the process that computed it."""

    class Witness:
        name, stage, side, batch, width, dtype = "witness", "Averaging", 32, 1, 4, np.float64

        def prepare(self, progress):
            def compute(images):
                time.sleep(0.1)
                return np.array([[*np.mean(image, axis=(0, 1)), os.getpid()] for image in images])

            return compute

    return Witness()


def here_and_there(job, scheduler, home):
    here = job()
    shutil.rmtree(home / "features")
    with kintag.computing(scheduler):
        return here, job()


def test_workers_embed_as_this_computer_does(scheduler, paths, kintag_home, monkeypatch):
    paths[0].write_text("no picture")
    monkeypatch.chdir(paths[0].parent)
    paths = [path.relative_to(path.parent) for path in paths]

    def job():
        found = extract(paths, Embedder("fast"))
        return found.vectors(paths[1:]).tolist(), found.skipped, found.digests, found.computed

    here, there = here_and_there(job, scheduler, kintag_home)
    assert there == here


def test_workers_compute_the_same_classic_features(scheduler, paths, kintag_home):
    from kintag.features.classic import classic_features, jec_features

    def job():
        sets = classic_features(paths[:3], np.arange(3) < 1), jec_features(paths[:3])
        return sparse.hstack([sparse.csr_array(f.values) for s in sets for f in s.features])

    here, there = here_and_there(job, scheduler, kintag_home)
    assert np.array_equal(here.toarray(), there.toarray())


def test_killing_a_worker_loses_nothing_and_a_lost_scheduler_is_named(paths, witness, tmp_path):
    with cluster(tmp_path) as (address, processes), kintag.computing(address):

        def killing(process):
            return lambda stage, done, total: done == 4 and process.kill()

        found = extract(paths, witness, killing(processes[1])).vectors(paths)
        expected = [np.mean(draw("ball", n), axis=(0, 1)) for n in range(len(paths))]
        np.testing.assert_allclose(found[:, :3], expected, atol=0.5)
        assert set(found[:, 3]) <= {worker.pid for worker in processes[1:]}

        witness.name = "second"
        with (
            dask.config.set({"distributed.comm.timeouts.connect": "1s"}),
            pytest.raises(KintagError, match="was lost"),
        ):
            extract(paths, witness, killing(processes[0]))
    assert extract(paths, witness).computed <= len(paths) - 4


@pytest.mark.skipif(not (shutil.which("openssl") and shutil.which("sh")), reason="needs both")
def test_the_docs_tls_settings_load_for_every_role(tmp_path):
    (steps,) = (code for _, _, code in fences(DOCS / "scale.md", "sh") if "openssl" in code)
    load = (
        "from distributed.security import Security\n"
        "for role in ('scheduler', 'worker', 'client'):\n"
        "    print(len(Security().get_connection_args(role)['ssl_context'].get_ca_certs()))"
    )
    command = ["sh", "-ec", steps + '"$0" -c "$1"', sys.executable, load]
    done = subprocess.run(
        command, env=os.environ | {"HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.split()) == 3


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_tls_admits_only_those_with_the_certificate(paths, witness, tmp_path):
    def settings(name):
        certificate, key = (str(tmp_path / f"{name}.{kind}") for kind in ("pem", "key"))
        command = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=kintag"
        subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True)
        files = {"ca_file": certificate}
        for role in ("scheduler", "worker", "client"):
            files |= {f"{role}.cert": certificate, f"{role}.key": key}
        return {f"distributed.comm.tls.{name}": file for name, file in files.items()}

    ours, theirs = settings("ours"), settings("theirs")
    variables = {f"DASK_{name.upper().replace('.', '__')}": file for name, file in ours.items()}
    with (
        dask.config.set(ours),
        cluster(tmp_path, 1, "tls", variables) as (address, processes),
        kintag.computing(address),
    ):
        assert address.startswith("tls://")
        stranger = theirs | {"distributed.comm.timeouts.connect": "1s"}
        with dask.config.set(stranger), pytest.raises(KintagError, match="certificates"):
            extract(paths, witness)
        mistyped = {"distributed.comm.tls.ca_file": str(tmp_path / "absent.pem")}
        with dask.config.set(mistyped), pytest.raises(KintagError, match="Cannot read Dask's"):
            extract(paths, witness)
        assert set(extract(paths, witness).vectors(paths)[:, 3]) == {processes[1].pid}


def test_dasks_own_settings_never_choose_a_cluster(scheduler, paths, witness, monkeypatch):
    monkeypatch.setenv("DASK_SCHEDULER_ADDRESS", scheduler)
    with dask.config.set({"scheduler-address": scheduler}):
        assert extract(paths[:1], witness).vectors(paths[:1])[0, 3] == os.getpid()
        with pytest.raises(KintagError, match="address is empty"), kintag.computing(" "):
            pass


@pytest.mark.parametrize("scheme", ["tcp", "tls", "foo"])
def test_a_scheduler_that_is_not_there_is_one_message(paths, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        run = subprocess.run(
            [sys.executable, "-m", "kintag", "tag", paths[0].parent, "--scheduler", address],
            env=os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"},
            capture_output=True,
            text=True,
        )
    assert run.returncode == 1
    assert run.stderr.startswith(f"kintag: Cannot use the Dask scheduler at {address}")
    assert "Traceback" not in run.stderr


def test_a_worker_with_other_files_or_another_model_says_so(paths, witness):
    with pytest.raises(KintagError, match="same path on every machine"):
        describe_afar(witness, witness.name, [(paths[0].with_name("unmounted.png"), 100)])
    with pytest.raises(KintagError, match="same version of Kintag"):
        describe_afar(witness, "newer", [])
