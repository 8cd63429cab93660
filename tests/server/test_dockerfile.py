"""The Dockerfile's own steps, run in a folder that stands for the image's `/opt`."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from string import Template

import httpx
import pytest

ROOT = Path(__file__).parents[2]


def steps(root):
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "").replace("/opt/", f"{root}/")
    return [line.split(" ", 1) for line in text.splitlines() if line[:1].isupper()]


def build(root):
    """The environment and the other settings of the last stage."""
    environment, image = dict(os.environ), {}
    for kind, rest in steps(root):
        if kind in ("ARG", "ENV"):
            pairs = (pair.split("=") for pair in rest.split())
            environment |= {name: Template(value).substitute(environment) for name, value in pairs}
        elif kind == "COPY" and not rest.startswith("--from"):
            *sources, target = rest.split()
            Path(target).mkdir(parents=True)
            for source in map(ROOT.joinpath, sources):
                if source.is_dir():
                    shutil.copytree(source, target, dirs_exist_ok=True)
                else:
                    shutil.copy(source, target)
        elif kind == "RUN":
            own = {name: value for name, value in environment.items() if name != "PYTHONPATH"}
            # The system's, as in the image. One in a home folder is closed to other users.
            python = shutil.which("python3", path=os.defpath)
            subprocess.run(rest.replace("python", python, 1), shell=True, env=own, check=True)
        image[kind] = rest
    return environment, image


@pytest.mark.real
@pytest.mark.slow
def test_the_steps_give_a_healthy_server_that_needs_no_home_and_no_network():
    with tempfile.TemporaryDirectory() as root:
        Path(root).chmod(0o755)
        environment, image = build(root)
        shutil.rmtree(Path(root, "source"))
        names = ("PATH", "VIRGULE_CACHE", "HF_HUB_OFFLINE", "SIZE", "MODEL")
        own = {name: environment[name] for name in names} | {"HOME": "/nonexistent", "PORT": "0"}
        user, group = map(int, image["USER"].split(":"))
        assert user != 0
        other = {"user": user, "group": group} if os.geteuid() == 0 else {}
        command = [*json.loads(image["ENTRYPOINT"]), "--host", "127.0.0.1"]
        with subprocess.Popen(
            command, env=own, stderr=subprocess.PIPE, text=True, **other
        ) as server:
            try:
                line = server.stderr.readline()
                url = line.split()[-1]
                assert url.startswith("http://127.0.0.1:"), line
                check = json.loads(image["HEALTHCHECK"].partition("CMD")[2])
                own["PORT"] = url.rpartition(":")[2]
                assert subprocess.run(check, env=own, **other).returncode == 0
                body = {"text": "can you hear me"}
                reply = httpx.post(f"{url}/v1/restore", json=body, trust_env=False, timeout=60)
                assert reply.json()["text"] == "Can you hear me?"
            finally:
                server.terminate()
        assert server.returncode == 0
        assert subprocess.run(check, env=own, capture_output=True).returncode == 1
