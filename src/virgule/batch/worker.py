"""Restores one shard at a time. Doing a shard twice writes the same file twice."""

from virgule.batch.job import Job, Shard, format_of
from virgule.batch.output import record_bad_rows
from virgule.errors import InputError
from virgule.progress import Progress, no_progress
from virgule.restorer import Restorer
from virgule.storage import atomic_file
from virgule.threads import map_in_order


class Worker:
    def __init__(self, job: Job, threads: int) -> None:
        self._job, self._threads = job, threads
        self._restorer = Restorer(
            job.model, job.size, threads=threads, density=job.density, device=job.device
        )

    def process(self, shard: Shard, progress: Progress = no_progress) -> int:
        """Returns how many rows it wrote."""
        if not shard.payload:
            return 0
        job = self._job
        rows = format_of(shard.source).unpack(shard.payload, job.reading.field)
        texts = []
        for text in map_in_order(self._restore, rows.texts, self._threads):
            texts.append(text)
            progress(len(texts) / len(rows.texts))
        target = job.output / shard.name
        try:
            record_bad_rows(job.output, shard, rows.bad)
            target.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(target) as partial:
                rows.write(partial, texts)
        except OSError as error:
            raise InputError(
                f"cannot write {target}: {error.strerror or error}. The same command resumes"
            ) from None
        return len(texts)

    def _restore(self, text: str) -> str:
        return self._restorer.restore(text, self._job.reading.lang, replace=self._job.replaces)
