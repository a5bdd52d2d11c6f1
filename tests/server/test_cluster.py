"""Worlds on a real Ray cluster, which keeps to this machine."""

import os
import secrets
import socket
import subprocess
import sys

import pytest
from server.worker_checks import check_a_death, descendants, pids_by_world
from serving import PATIENCE, REALIZER, Service

HOST_A_CLUSTER = """
from realizer.server.workers.cluster import join
join("local", 2)
import ray
print(ray.get_runtime_context().gcs_address, flush=True)
open(0).read()
"""


def test_on_ray_a_dead_workers_worlds_begin_again_and_the_others_play_on(monkeypatch):
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOST_A_CLUSTER], **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        assert not any("dashboard.py" in command for command in descendants(cluster.pid).values())
        with Service("--ray", address) as service:
            assert os.getpriority(os.PRIO_PROCESS, pids_by_world(service.url)["default"]) == os.nice(0)
            check_a_death(service.url)
    assert "Traceback" not in service.log, service.log


@pytest.mark.parametrize(("address", "cause"), [("127.0.0.1:{}", "refused"), ("head", "HOST:PORT, auto or local")])
def test_a_cluster_that_is_not_there_is_named(address, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        command = [REALIZER, "serve", "--port", "0", "--ray", address.format(deaf.getsockname()[1])]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "cannot join the Ray cluster" in line
    assert cause in line
