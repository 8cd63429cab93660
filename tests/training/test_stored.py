"""What earlier releases wrote. `stored/version-1` was made by the last release of that format."""

import json
import shutil
from pathlib import Path

from runs import BARE

import virgule
from virgule.training.recipe import read_recipe
from virgule.training.trainer import train

STORED = Path(__file__).parent / "stored" / "version-1"


def test_a_version_1_model_restores_as_it_did():
    assert json.loads((STORED / "run" / "virgule.json").read_text())["format_version"] == 1
    restored = virgule.Restorer(STORED / "run").restore(BARE, "en")
    assert restored == (STORED / "restored.txt").read_text()


def test_a_version_1_checkpoint_resumes(tmp_path):
    folder, messages = shutil.copytree(STORED / "run", tmp_path / "run"), []
    train(read_recipe(STORED / "recipe.toml"), folder, messages.append)
    assert messages[0] == "resuming at step 100"
    assert messages[-1].startswith("done")
