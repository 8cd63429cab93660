import random

import pytest
import torch

SUBJECTS, VERBS = ["we", "you", "Ana", "NATO"], ["ran", "sat", "won"]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def text_folder(tmp_path_factory):
    """Text so regular that a tiny model learns it in seconds."""
    folder, pick = tmp_path_factory.mktemp("text"), random.Random(0).choice

    def sentence():
        clause = f"{pick(SUBJECTS)} {pick(VERBS)}"
        return pick([f"So, {clause} z.", f"Did {clause} q?"])

    for name in ("a.txt", "b.txt"):
        lines = (" ".join(sentence() for _ in range(5)) for _ in range(100))
        (folder / name).write_text("\n".join(lines))
    return folder
