"""The demo through a real SLURM gives the local run's tables. Run with `make test-cluster`."""

import re

import pytest

from project import cervibench


@pytest.mark.cluster
def test_slurm_gives_the_local_tables(tmp_path):
    cervibench(tmp_path, "demo", "--config", "results_dir=local")
    output = cervibench(
        tmp_path, "demo", "--config", "results_dir=cluster", "--profile", "profiles/slurm", "--cores", "2"
    )
    assert "SLURM jobid" in output
    started = re.findall(r"log: (cluster/logs/\S+)", output)
    assert len(started) == len(set(started)) > 100
    assert "Nothing to be done" in cervibench(tmp_path, "demo", "--config", "results_dir=cluster")
    for name in ("benchmark.csv", "reproduction.csv", "readings.csv", "audit.csv"):
        assert (tmp_path / "cluster" / name).read_bytes() == (tmp_path / "local" / name).read_bytes()
