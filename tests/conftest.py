import compileall
import copy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import tiny
from hypothesis import HealthCheck, settings
from support import Script

import virgule
from virgule.models.config import ModelConfig
from virgule.models.export import export

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=2000
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    # Where Python may not cache bytecode, each command that a test starts would compile it all.
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(Path(virgule.__file__).parent, quiet=1)


@pytest.fixture(scope="session", autouse=True)
def own_cache(request, tmp_path_factory):
    """A new cache. Parallel workers share it, so that each model is built once."""
    folder = tmp_path_factory.getbasetemp()
    shared = folder.parent if hasattr(request.config, "workerinput") else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIRGULE_CACHE", str(shared / "cache"))
        yield


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return tiny.write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_adapter(tmp_path_factory, tiny_encoder):
    return tiny.write_model(tmp_path_factory.mktemp("adapter"), tiny_encoder)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_adapter, own_cache):
    folder = tmp_path_factory.mktemp("exported")
    export(tiny_adapter, folder)
    return folder


@pytest.fixture
def pair(tiny_model, tmp_path):
    """A folder as `export` writes it. Its English model sets far more marks than the other."""
    folder = shutil.copytree(tiny_model, tmp_path / "pair")
    english = shutil.copytree(tiny_model, folder / "english")
    own = {"languages": ["en"], "depths": {"medium": 1, "base": 2}, "biases": {"en": [1e3] * 3}}
    replace(ModelConfig.load(english), **own).save(english)
    return folder


@pytest.fixture(scope="session")
def wild(tiny_model):
    return virgule.Restorer(tiny_model, threads=2)


@pytest.fixture
def scripted(wild):
    """Makes a restorer whose model gives the named words the given labels.

    `traits` maps fields of the engine's `Traits`, such as its lexicon, to other values.
    """

    def make(traits=None, /, **labels):
        restorer = copy.copy(wild)
        restorer.engine = Script(wild.engine.source, labels, traits)
        return restorer

    return make


@pytest.fixture
def restored(tmp_path, scripted):
    """Restores a file of the given content with a scripted model."""

    def restore(content, name="input", options=None, **labels):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return virgule.restore_file(path, restorer=scripted(**labels), **options or {})

    return restore


def pytest_collection_modifyitems(config, items):
    if "slow" not in config.option.markexpr:
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
