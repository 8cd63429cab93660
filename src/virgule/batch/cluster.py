"""The same job on Ray Data: tasks cut the files, and actors with a model each do the shards."""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from virgule.batch.job import Job, Shard
from virgule.batch.worker import Worker
from virgule.errors import VirguleError

LOCAL = "local"
_LOCAL_STORE_BYTES = 2**29
_CONNECT_SECONDS = 10


class ShardActor:
    def __init__(self, job: Job, threads: int) -> None:
        self._worker = Worker(job, threads)

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        shard = Shard(**row)
        return {"name": shard.name, "weight": shard.weight, "rows": self._worker.process(shard)}


def run_on_ray(
    job: Job,
    done: frozenset[str],
    address: str,
    workers: int | None,
    threads: int,
    count: Callable[[str, float, int], None],
) -> None:
    # Ray reads these as it is imported.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    _check_reachable(address)
    if address == LOCAL:
        # Keeps a one-machine Ray on loopback; otherwise it looks for an outward address.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray
    import ray.data

    own = {"include_dashboard": False, "object_store_memory": _LOCAL_STORE_BYTES}
    options: dict[str, Any] = own if address == LOCAL else {}
    if address == LOCAL and workers:
        options["num_cpus"] = workers * threads
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (OSError, ValueError, RuntimeError) as error:
        raise VirguleError(f"cannot reach Ray at {address}: {error}") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    # One shard a block, or Ray would bundle many into one actor's task.
    context.target_min_block_size = context.target_max_block_size = 1

    def cut(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
        return (asdict(shard) for shard in job.shards(row["source"], done))

    try:
        cores = int(ray.cluster_resources().get("CPU", 0))
        if cores < threads:
            raise VirguleError(f"the Ray cluster has {cores} cores, and a worker needs {threads}")
        actors = min(workers or cores, cores // threads)
        sources = [{"source": source} for source in job.sources]
        results = (
            ray.data.from_items(sources, override_num_blocks=len(sources))
            # Cutting is light, and must not wait for a core that an actor holds.
            .flat_map(cut, num_cpus=0, compute=ray.data.TaskPoolStrategy(size=actors))
            .map(
                ShardActor,
                fn_constructor_args=(job, threads),
                compute=ray.data.ActorPoolStrategy(size=actors),
                num_cpus=threads,
            )
        )
        for row in results.iter_rows():
            count(row["name"], row["weight"], row["rows"])
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise VirguleError(f"the job failed on Ray: {cause}. The same command resumes it") from None
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying a wrong address for many minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if host and port.isdecimal():
        try:
            socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
        except (OSError, OverflowError) as error:
            raise VirguleError(f"cannot reach Ray at {address}: {error}") from None
