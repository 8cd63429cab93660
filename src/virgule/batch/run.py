"""Runs a job from start to end."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from virgule.batch.job import BatchJob, format_of
from virgule.batch.output import claim_output, gather_bad_rows
from virgule.batch.worker import ShardReport, Worker
from virgule.models.cache import built_folder
from virgule.tools.progress import progress_bar
from virgule.tools.threads import usable_cores

_SECONDS_PER_REPORT = 30


@dataclass
class Summary:
    """The counts and notices of a finished job."""

    rows: int = 0
    """How many rows with text this run restored."""
    earlier_shards: int = 0
    notices: Counter[str] = field(default_factory=Counter)
    """Each notice, with the number of rows that it concerns."""
    bad_rows: int = 0
    """How many rows the job's shards lack, those of earlier runs included."""
    first_fault: str = ""


def run_job(
    job: BatchJob,
    log: Callable[[str], None],
    *,
    threads: int | None = None,
    ray_address: str | None = None,
    workers: int | None = None,
    accept_new_model: bool = False,
) -> Summary:
    """Writes the shards that the job's output lacks.

    Args:
        job: What to do.
        log: Takes a line on the progress, twice a minute.
        threads: How many each worker has.
        ray_address: The cluster to run on; None runs in this process.
        workers: How many to start on Ray; None fills the cluster.
        accept_new_model: Go on although the finished shards come from another model.

    Raises:
        VirguleError: If an input, the output or the model cannot be used, or Ray fails.
    """
    for source in job.sources:
        format_of(source).check(job.root / source, job.layout)
    # Built now, so that no row stops a long job for want of a download.
    for folder in job.models:
        built_folder(folder, quantized=job.device == "cpu")
    total = sum((job.root / source).stat().st_size for source in job.sources) or 1
    summary, finished, logged = Summary(), 0.0, time.monotonic()
    with claim_output(job, accept_new_model) as (job, done), progress_bar("Restoring") as progress:

        def count(report: ShardReport) -> None:
            nonlocal finished, logged
            finished += report.weight
            summary.rows += report.rows
            summary.earlier_shards += report.name in done
            summary.notices.update(report.notices)
            progress(finished / total)
            # For logs, where no bar is drawn.
            if time.monotonic() - logged > _SECONDS_PER_REPORT:
                log(f"{finished / total:.0%} done, {summary.rows} rows restored")
                logged = time.monotonic()

        if ray_address is not None:
            from virgule.batch.cluster import run_on_ray

            run_on_ray(job, done, ray_address, workers, threads or 1, count)
        else:
            worker = Worker(job, threads or usable_cores())
            for shard in (shard for source in job.sources for shard in job.shards(source, done)):

                def within(share: float, weight: float = shard.weight) -> None:
                    progress((finished + share * weight) / total)

                count(worker.process(shard, within))
        summary.bad_rows, summary.first_fault = gather_bad_rows(job.output)
    return summary
