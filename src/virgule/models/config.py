"""`virgule.json` and `lexicon.json`: the small files of every model folder."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from virgule.core.decoding import Decoding, Weight
from virgule.core.labels import LABELS
from virgule.errors import ModelError
from virgule.languages.lexicon import ANY_LANGUAGE, Lexicon
from virgule.models.sizes import DEFAULT_MODEL, SIZES, is_default
from virgule.tools.storage import write_atomically

FORMAT_VERSION = 5
_READABLE_VERSIONS = (1, 2, 3, 4, 5)
_LABELS_BEFORE_VERSION_3 = {group: LABELS[group] for group in ("mark", "case", "suffix")}
CONFIG_FILE = "virgule.json"
LEXICON_FILE = "lexicon.json"
ADAPTER_FILE = "adapter.safetensors"
HeadName = Literal["mlp", "bilstm", "linear"]
TaskName = Literal["all", "three-marks", "eight-marks", "three-cases"]
Count = Annotated[int, Meta(ge=1)]


@dataclass(frozen=True)
class SpecialTokens:
    """The ids of a tokenizer's special tokens. `cut` marks a window's edge in mid-text."""

    start: int
    end: int
    cut: int
    unknown: int
    padding: int


@dataclass(frozen=True)
class Stage:
    """One run of training on the way to a model."""

    parent: str
    """The size, folder or hub id that it started from; or the encoder, for the first."""
    recipe: str
    """The recipe's file name; empty if the run was given a text."""
    tokens: int
    teacher: str = ""
    averaged: float = 0.0
    """The share of the parent's weights that was then mixed back in."""
    note: str = ""


@dataclass(frozen=True)
class ModelConfig:
    """A model's settings, as stored in `virgule.json`."""

    encoder: str
    """A hub id or a folder."""
    revision: str | None
    depths: Annotated[dict[str, Count], Meta(min_length=1)]
    """For each size, the layer that its head reads."""
    window: Annotated[int, Meta(gt=8)]
    """The most tokens that the model reads at once."""
    rank: int
    """The low-rank adapter's rank; 0 when every weight was tuned."""
    head_width: Count
    languages: list[str]
    special: SpecialTokens
    training: dict[str, Any] = field(default_factory=dict)
    """The last run's dev scores, for people to read."""
    stages: list[Stage] = field(default_factory=list)
    """The runs that led to these weights, oldest first."""
    head: HeadName = "mlp"
    task: TaskName = "all"
    """The set of labels that was learnt."""
    tunes_embeddings: bool = False
    compressed_embeddings: bool = False
    """It has word embeddings of its own, in place of the encoder's."""
    architecture: dict[str, Any] | None = None
    """The config of an encoder trained from scratch. All its weights are in the adapter's file."""
    labels: dict[str, list[str]] = field(default_factory=lambda: dict(LABELS))
    """The heads' columns, in order: each group of labels with its classes."""
    temperatures: dict[str, list[Weight]] = field(default_factory=dict)
    """For each size, what divides the scores of each group of labels to calibrate them."""
    biases: dict[str, Annotated[list[Weight], Meta(min_length=3, max_length=3)]] = field(
        default_factory=dict
    )
    """For each language, how much a comma, a period and a question mark weigh against no mark."""
    turn_weights: dict[str, tuple[Weight, float]] = field(default_factory=dict)
    """For each size, the slope and intercept from the log odds of a stop to a turn end's."""
    decoding: Decoding = field(default_factory=Decoding)
    apostrophes: list[str] = field(default_factory=lambda: ["tr"])
    """The languages in which it has learnt to put back a missing apostrophe."""
    knows_repairs: bool = False
    """It was trained to detect repairs: the words that a speaker takes back."""

    @property
    def learnt_labels(self) -> frozenset[str]:
        """The groups of labels whose scores mean something."""
        if self.task != "all":
            return frozenset({"case" if self.task == "three-cases" else "mark"})
        return frozenset(name for name in self.labels if name != "repair" or self.knows_repairs)

    @property
    def columns(self) -> int:
        return sum(map(len, self.labels.values()))

    def save(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION, **asdict(self)}
        write_atomically(folder / CONFIG_FILE, (json.dumps(content, indent=2) + "\n").encode())

    @classmethod
    def load(cls, folder: Path) -> "ModelConfig":
        path = folder / CONFIG_FILE
        content = read_json(path)
        version = content.pop("format_version", None)
        if version not in _READABLE_VERSIONS:
            raise ModelError(
                f"{path} has format version {version}, and this Virgule reads up to "
                f"{FORMAT_VERSION}: upgrade Virgule"
            )
        if version < 3:
            content |= {"labels": _LABELS_BEFORE_VERSION_3, "biases": content.get("leans", {})}
        decoding = content.get("decoding")
        if version < 5 and isinstance(decoding, dict) and "repair_evidence" in decoding:
            decoding["punctuated_threshold"] = decoding.pop("repair_evidence")
        try:
            config = msgspec.convert(content, cls)
            config._check_names()
        except msgspec.ValidationError as error:
            raise ModelError(f"{path} is not a Virgule model's settings: {error}") from None
        return config

    def _check_names(self) -> None:
        if unknown := self.depths.keys() - SIZES.keys():
            raise msgspec.ValidationError(f"no size is called {min(unknown)!r}")
        for group, classes in self.labels.items():
            if not classes or not set(classes) <= set(LABELS.get(group, ())):
                raise msgspec.ValidationError(f"its {group} labels are of an unknown kind")


def read_json(path: Path) -> dict[str, Any]:
    """Reads a model's JSON file as a dictionary. Raises `ModelError` if it cannot."""
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        raise ModelError(f"{path.parent} is not a whole model: it has no {path.name}") from None
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot read {path}: {error}") from None
    if not isinstance(content, dict):
        raise ModelError(f"cannot read {path}: it holds no JSON object")
    return content


def model_file(folder: Path, name: str) -> Path:
    """Returns the path of a model's file. The default models share one lexicon."""
    is_shared = name == LEXICON_FILE and is_default(folder)
    return (DEFAULT_MODEL if is_shared and not (folder / name).exists() else folder) / name


def save_lexicon(lexicon: Lexicon, folder: Path) -> None:
    text = json.dumps(
        asdict(lexicon), ensure_ascii=False, sort_keys=True, separators=(",", ":"), default=sorted
    )
    write_atomically(folder / LEXICON_FILE, (text + "\n").encode())


def load_lexicon(folder: Path) -> Lexicon:
    content = read_json(model_file(folder, LEXICON_FILE))
    spellings = content.get("spellings")
    # Before version 3 all languages shared one list of spellings.
    if isinstance(spellings, dict) and any(isinstance(each, str) for each in spellings.values()):
        content["spellings"] = {ANY_LANGUAGE: spellings}
    # Before version 5 a lexicon had no counts of apostrophes, so it takes the package's.
    if "apostrophes" not in content:
        content["apostrophes"] = read_json(DEFAULT_MODEL / LEXICON_FILE).get("apostrophes", {})
    try:
        return msgspec.convert(content, Lexicon)
    except msgspec.ValidationError as error:
        raise ModelError(f"{folder / LEXICON_FILE} is damaged: {error}") from None
