"""A first use of each dependency. `run` calls it where each has its lowest allowed version."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pyarrow
import pyarrow.parquet

VIRGULE = [sys.executable, "-m", "virgule"]
# A second build would try no further dependency.
ONE_MODEL = ["--model", "multilingual"]
RUSSIAN = "мы купили новый дом в деревне и теперь каждое лето живём там всей семьёй"


def run(*arguments: str | Path, text: str = "") -> str:
    done = subprocess.run(
        [*VIRGULE, *arguments], input=text.encode(), stdout=subprocess.PIPE, check=True
    )
    return done.stdout.decode()


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    (folder / "old.txt").write_bytes(RUSSIAN.encode("windows-1251"))
    assert run("restore", folder / "old.txt").startswith("Мы купили новый дом")
    numbers = "wir haben fünfundzwanzig bücher gekauft\n\n我们买了二十五本书"
    assert run("restore", "--clean", "numbers", text=numbers).count("25") == 2
    pyarrow.parquet.write_table(pyarrow.table({"text": ["thank you"]}), folder / "rows.parquet")
    run("batch", folder / "rows.parquet", folder / "out", *ONE_MODEL)
    assert pyarrow.parquet.read_table(folder / "out").to_pydict() == {"text": ["Thank you."]}

with subprocess.Popen(
    [*VIRGULE, "serve", "--port", "0", *ONE_MODEL], stderr=subprocess.PIPE
) as server:
    try:
        url, fetch = server.stderr.readline().decode().split()[-1], build_opener(ProxyHandler({}))
        request = Request(
            f"{url}/v1/restore", b'{"text": "thank you"}', {"Content-Type": "application/json"}
        )
        assert json.load(fetch.open(request))["text"] == "Thank you."
        assert b"virgule_words_total 2" in fetch.open(f"{url}/metrics").read()
        assert "/v1/restore/file" in json.load(fetch.open(f"{url}/openapi.json"))["paths"]
    finally:
        server.terminate()
