import pytest
import torch

from virgule.core.labels import COLUMNS, LABELS
from virgule.languages.signs import Mark
from virgule.models.config import ModelConfig
from virgule.training.decoding import fit_decoding
from virgule.training.devscore import DevWords
from virgule.training.network import Batch, loss_of


def dev_words(count, sharpening=1.0, period_shift=0.0):
    """Marks drawn from known chances, and scores that misstate them in a known way."""
    torch.manual_seed(0)
    scores = torch.full((count, COLUMNS), -30.0)
    scores[:, :3] = 2 * torch.randn(count, 3)
    answers = torch.zeros(count, len(LABELS), dtype=torch.long)
    answers[:, 0] = 1 << torch.multinomial(scores[:, :3].softmax(1), 1)[:, 0]
    scores[:, Mark.PERIOD] += period_shift
    return DevWords(dict.fromkeys(("small", "medium", "base"), scores * sharpening), answers)


def test_overconfidence_is_found(tiny_adapter):
    config = fit_decoding(ModelConfig.load(tiny_adapter), {"en": dev_words(20_000, sharpening=1.5)})
    assert config.temperatures["base"] == pytest.approx([1.5, 1, 1, 1, 1, 1], abs=0.07)


def test_a_language_that_is_short_of_periods_biases_toward_them(tiny_adapter):
    words = {"en": dev_words(20_000), "zh": dev_words(20_000, period_shift=-0.7)}
    biases = fit_decoding(ModelConfig.load(tiny_adapter), words).biases
    assert biases["zh"][1] > 1.3 * biases["en"][1]
    assert biases["zh"][2] == biases["en"][2] == 1.25


def test_little_text_fits_nothing(tiny_adapter):
    config = ModelConfig.load(tiny_adapter)
    assert fit_decoding(config, {"en": dev_words(100, sharpening=2)}) == config


def test_a_teacher_learns_nothing_from_its_pupil():
    torch.manual_seed(0)
    scores = {size: torch.randn(8, COLUMNS, requires_grad=True) for size in ("small", "base")}
    blank = torch.zeros(1)
    batch = Batch(blank, blank, blank, torch.ones(8, len(LABELS), dtype=torch.long), blank, 8)
    alone, taught = (
        torch.autograd.grad(loss_of(scores, batch, 1, share, "base"), list(scores.values()))
        for share in (0, 1)
    )
    torch.testing.assert_close(alone[1], taught[1])
    toward = scores["small"][:, :10].softmax(1) - scores["base"][:, :10].softmax(1)
    torch.testing.assert_close(taught[0][:, :10], toward * 0.4 / 8)
