"""A real local Ray, in a network namespace that has only loopback."""

import json
import os
import subprocess
import time

import psutil
import pytest
from support import VIRGULE, run_cli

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


def test_two_workers_with_one_killed_write_what_one_process_does(isolated, tmp_path, tiny_model):
    source, on_ray = tmp_path / "rows.jsonl", tmp_path / "ray"
    rows = ({"id": n, "text": f"we left at {n} " * 9 if n % 500 else None} for n in range(3000))
    source.write_text("".join(json.dumps(row) + "\n" for row in rows))
    options = "--model", tiny_model, "--shard-rows", "50"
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
