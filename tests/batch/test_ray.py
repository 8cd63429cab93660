"""A real local Ray, in a network namespace that has only loopback."""

import json
import os
import subprocess
import time
from dataclasses import asdict

import psutil
import pytest
from support import VIRGULE, run_cli

from virgule import VirguleError
from virgule.batch.cluster import ShardActor, check_shards
from virgule.batch.job import BatchJob

# Stands in for a shard that exhausts its worker's memory.
DIES_ON_THE_SECOND_SHARD = """
import os, sys
sys.addaudithook(lambda event, a: event == "open" and ".rows-000001" in str(a[0]) and os._exit(9))
"""
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
]


@pytest.fixture
def isolated():
    try:
        links = subprocess.check_output([*ISOLATED, "ip", "-brief", "link"], text=True)
    except (OSError, subprocess.CalledProcessError):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no network namespaces here")
    assert [line.split()[0] for line in links.splitlines() if "UP" in line] == ["lo"]
    return ISOLATED


def actors(process):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        try:
            if "ShardActor" in " ".join(child.cmdline()):
                found.append(child)
        except psutil.NoSuchProcess:
            continue
    return found


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.jsonl")}


def test_two_workers_with_one_killed_write_what_one_process_does(isolated, tmp_path, pair):
    source, on_ray = tmp_path / "rows.jsonl", tmp_path / "ray"
    texts = ("we left the house at {} ", "yarın sabah {} kişi geliyor ")
    rows = ({"id": n, "text": texts[n % 2].format(n) * 7 if n % 500 else None} for n in range(3000))
    source.write_text("".join(json.dumps(row) + "\n" for row in rows))
    options = "--model", pair, "--shard-rows", "50"
    command = [*isolated, *VIRGULE, "batch", source, on_ray, "--ray", "--workers", "2", *options]
    with subprocess.Popen(command) as process:
        try:
            deadline = time.monotonic() + 180
            while len(list(on_ray.glob("*.jsonl"))) < 6 or len(actors(process)) < 2:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            actors(process)[0].kill()
            assert len(list(on_ray.glob("*.jsonl"))) < 60
            assert process.wait(180) == 0
        finally:
            process.kill()
    run_cli("batch", source, tmp_path / "local", *options)
    assert len(contents(on_ray)) == 61
    assert contents(on_ray) == contents(tmp_path / "local")


def test_an_address_with_no_ray_is_reported(isolated, tmp_path, tiny_model):
    (tmp_path / "rows.jsonl").write_text('{"text": "hi"}')
    arguments = tmp_path / "rows.jsonl", tmp_path / "out", "--model", tiny_model
    command = [*isolated, *VIRGULE, "batch", *arguments, "--ray", "127.0.0.1:6379"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "cannot reach Ray at 127.0.0.1:6379" in done.stderr) == (1, True)


def test_a_shard_that_keeps_killing_its_worker_is_given_up(isolated, tmp_path, tiny_model):
    (tmp_path / "rows.jsonl").write_text('{"text": "we left"}\n' * 3)
    (tmp_path / "sitecustomize.py").write_text(DIES_ON_THE_SECOND_SHARD)
    paths = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    arguments = tmp_path / "rows.jsonl", tmp_path / "out", "--model", tiny_model
    command = [*isolated, *VIRGULE, "batch", *arguments, "--shard-rows=1", "--workers=1", "--ray"]
    environment = os.environ | {"PYTHONPATH": paths}
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment)
    assert done.returncode == 1
    assert "rows-000001.jsonl was given up after its worker died 3 times" in done.stderr
    assert sorted(contents(tmp_path / "out")) == ["rows-000000.jsonl", "rows-000002.jsonl"]


def test_a_node_that_cannot_see_the_output_fails_and_writes_nothing(tmp_path, tiny_model):
    (tmp_path / "rows.jsonl").write_text('{"text": "we left"}')
    job = BatchJob(tmp_path, ("rows.jsonl",), tmp_path / "out", model=str(tiny_model))
    actor = ShardActor(job, 1, job.output / "_virgule" / "attempts" / "made-on-the-driver")
    reply = actor(asdict(next(job.shards("rows.jsonl", ()))))
    assert "storage that every node shares" in reply["error"]
    assert not job.output.exists()


def test_the_driver_checks_that_every_shard_exists(tmp_path):
    (tmp_path / "a-000000.csv").touch()
    with pytest.raises(VirguleError, match=r"lacks 1 of 2 shards: a-000001\.csv was written by"):
        check_shards(tmp_path, ["a-000000.csv", "a-000001.csv"], tmp_path / "attempts")
