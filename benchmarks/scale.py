"""The server and `virgule batch` against the library, on short rows. Needs the `dev` extra."""

import argparse
import http.client
import json
import re
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import psutil
from measure import VIRGULE, bare_words, hardware, print_row, rows_of, run_command, seconds_of

import virgule
from virgule.restorer import load_models
from virgule.tools.threads import usable_cores

_CLIENTS = 32
_ROW_WORDS = 20


def library_rate(restorer: virgule.Restorer, rows: list[str]) -> float:
    """Words/s at the library's best: a thread for each core."""
    with ThreadPoolExecutor(usable_cores()) as pool:
        seconds = seconds_of(lambda: list(pool.map(restorer.restore, rows)))
    return _ROW_WORDS * len(rows) / seconds


def post(connection: http.client.HTTPConnection, text: str) -> tuple[int, bytes]:
    body = json.dumps({"text": text}).encode()
    connection.request("POST", "/v1/restore", body, {"Content-Type": "application/json"})
    reply = connection.getresponse()
    return reply.status, reply.read()


def load_server(
    port: int, process: psutil.Process, rows: list[str], seconds: float
) -> tuple[float, str]:
    alone = http.client.HTTPConnection("127.0.0.1", port)
    expected = {text: post(alone, text)[1] for text in rows}
    started = time.perf_counter()

    def client(number: int) -> Counter[str]:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        outcomes: Counter[str] = Counter()
        for text in islice(cycle(rows), number * len(rows) // _CLIENTS, None):
            if time.perf_counter() - started > seconds:
                break
            status, body = post(connection, text)
            equal = status == 200 and body == expected[text]
            outcomes["equal to the single reply" if equal else f"other, status {status}"] += 1
        return outcomes

    memory = []
    with ThreadPoolExecutor(_CLIENTS) as pool:
        clients = pool.map(client, range(_CLIENTS))
        for _ in range(6):
            time.sleep(seconds / 6)
            memory.append(round(process.memory_info().rss / 1e6))
        outcomes = sum(clients, Counter())
    rate = _ROW_WORDS * outcomes["equal to the single reply"] / (time.perf_counter() - started)
    replies = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    return rate, f"from {memory[0]} to {memory[-1]} MB; replies: {replies}"


def server_rate(rows: list[str], seconds: float) -> tuple[float, str]:
    command = [*VIRGULE, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"http://\S+:(\d+)", line) for line in server.stderr)
            port = int(next(filter(None, addresses))[1])
            return load_server(port, psutil.Process(server.pid), rows, seconds)
        finally:
            server.terminate()


def batch_rate(rows: list[str], count: int) -> tuple[float, str]:
    """At ten times `count` rows, with the command's start-up counted in."""
    peaks = []
    for total in (count, 10 * count):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "rows.jsonl"
            texts = enumerate(islice(cycle(rows), total))
            source.write_text("".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in texts))
            seconds, peak = run_command("batch", source, Path(folder) / "out")
        peaks.append(f"{peak:.0f} MB for {total:,} rows")
    return _ROW_WORDS * total / seconds, ", ".join(peaks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="English text, as for `virgule evaluate`")
    parser.add_argument("--seconds", type=float, default=20, help="of load on the server")
    parser.add_argument("--rows", type=int, default=200, help="in the smaller batch")
    parser.add_argument("--distinct", type=int, default=250, help="rows, which are then repeated")
    options = parser.parse_args()
    rows = rows_of(bare_words(options.reference, _ROW_WORDS * options.distinct), _ROW_WORDS)
    restorer = virgule.Restorer()
    load_models(restorer)
    print(f"{hardware()}; rows of {_ROW_WORDS} words\n")
    print_row("", "Words/s", "Of the library's", "Memory and replies", heading=True)
    before = library_rate(restorer, rows)
    for name, measure in (
        (f"`virgule serve`, {_CLIENTS} clients", lambda: server_rate(rows, options.seconds)),
        ("`virgule batch`, start included", lambda: batch_rate(rows, options.rows)),
    ):
        (rate, notes), after = measure(), library_rate(restorer, rows)
        library = (before + after) / 2
        print_row(name, f"{rate:,.0f}", f"{rate / library:.0%}", notes)
        before = after


if __name__ == "__main__":
    main()
