"""The training loop."""

import hashlib
import json
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError

from virgule.errors import InputError, ModelError
from virgule.languages.lexicon import count_lexicon
from virgule.models.build import can_build
from virgule.models.cache import model_digest
from virgule.models.config import ADAPTER_FILE, Stage, load_lexicon
from virgule.models.folder import TOKENIZER_FILE
from virgule.tools.storage import remove_partials, write_atomically
from virgule.training.adapter import load_adapter, save_model
from virgule.training.budget import Budget, learning_rate_factor
from virgule.training.checkpoint import (
    CHECKPOINT_FILE,
    RunState,
    load_checkpoint,
    save_checkpoint,
    stored_state,
)
from virgule.training.compression import prepare_embeddings
from virgule.training.corpus import LEAST_DEV_WORDS, Corpus, load_corpora
from virgule.training.curves import CURVES_FILE, draw_curves
from virgule.training.devscore import dev_scores, dev_summary
from virgule.training.encoders import load_encoder
from virgule.training.examples import Example, Sampler
from virgule.training.feed import feed
from virgule.training.freezing import frozen, lowest_weights
from virgule.training.hardware import (
    INTEGER_PRECISIONS,
    choose_device,
    choose_precision,
    configure_cudnn,
    float_type,
    keep_freed_memory,
)
from virgule.training.network import Batch, Network, loss_of
from virgule.training.precision import LEAST_COSINE, check_precision
from virgule.training.pruning import STAGES, blocks_of, prune, prune_optimizer
from virgule.training.recipe import Recipe
from virgule.training.teacher import Teacher, find_trained
from virgule.training.tracing import export_traced

HISTORY_FILE = "history.jsonl"
_LOCK_FILE = ".lock"
_CALIBRATION_WINDOWS = 48
_SUSPENDED_SECONDS = 5
_PRUNING_BATCHES = 6
_FIRST_REPORT_SECONDS = 20
# Under a budget in minutes, evaluations are skipped while they have had more than this share.
_EVALUATION_SHARE = 0.15
_MIXING_ADVICE = (
    "these scores are on your own text, and the model may have become worse on other text. To "
    "keep both, mix in general text: train from a recipe with sources = "
    '[{ train = "mine/" }, { train = "general/" }] under [data]'
)


def train(
    recipe: Recipe,
    folder: Path,
    report: Callable[[str], None],
    recipe_name: str = "",
    started: float | None = None,
) -> None:
    """Trains a model into `folder`, or resumes the run that is there.

    Args:
        report: Takes each line of progress.
        recipe_name: For the model's list of stages.
        started: When the command began, by `time.monotonic`. A budget in minutes counts from then.
    """
    started = time.monotonic() if started is None else started
    resumes = (folder / HISTORY_FILE).exists()
    if folder.is_file() or (not resumes and any(folder.glob("[!.]*"))):
        raise InputError(f"{folder} is not empty and holds no run to resume: give a new folder")
    has_checkpoint = (folder / CHECKPOINT_FILE).exists()
    if (folder / ADAPTER_FILE).exists() and not has_checkpoint:
        raise InputError(
            f"{folder} holds a trained model and no checkpoint to resume from: give a new folder"
        )
    dev_words = stored_state(folder).least_dev_words if has_checkpoint else LEAST_DEV_WORDS
    corpora = load_corpora(recipe.data, dev_words)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK_FILE, timeout=0):
            (folder / HISTORY_FILE).touch()
            remove_partials(folder)
            Trainer(recipe, *corpora, folder, report, recipe_name).run(started)
    except SafetensorError as error:
        raise InputError(f"cannot write to {folder}: {error}. The same command resumes") from None
    except Timeout:
        raise InputError(f"another run is training into {folder}") from None


class Trainer:
    """Sets up and runs one training run, with its evaluations, pruning and checkpoints."""

    def __init__(
        self,
        recipe: Recipe,
        corpora: list[Corpus],
        dev: list[Corpus],
        folder: Path,
        report: Callable[[str], None],
        recipe_name: str = "",
    ) -> None:
        self.settings, self.folder, self.report = recipe.run, folder, report
        self._evaluation_seconds, self._has_one_source = 0.0, len(recipe.data.sources) == 1
        self.device = choose_device(recipe.run.device)
        torch.manual_seed(recipe.run.seed)
        configure_cudnn()
        if recipe.run.threads:
            torch.set_num_threads(recipe.run.threads)
        parent = find_trained(recipe.start_from) if recipe.start_from else None
        resumed = folder if (folder / CHECKPOINT_FILE).exists() else None
        digest = model_digest(parent) if parent else ""
        encoder, tokenizer, self.config = load_encoder(
            recipe, parent, corpora, resumed, self.device
        )
        precision = choose_precision(
            recipe.run.precision, self.device, report, frozen=self.config.rank > 0
        )
        self.config = prepare_embeddings(
            encoder, tokenizer, self.config, recipe.prune.embeddings, corpora, parent, folder
        )
        dtype = float_type(precision, self.device)
        self.network = Network(encoder, self.config, dtype).to(self.device)
        # Refused now, before a checkpoint ties the folder to these settings.
        lowest_weights(encoder, recipe.run.frozen_layers)
        window = recipe.examples.window
        teacher = (
            Teacher(recipe.run, tokenizer, window, self.device, dtype)
            if recipe.run.teacher
            else None
        )
        # A paper's task uses its classifier alone, with no lexicon.
        texts = (
            (text, corpus.language)
            for corpus in corpora
            if not corpus.repairs
            for text in corpus.documents
        )
        self.lexicon = count_lexicon(texts if self.config.task == "all" else ())
        if parent:
            load_adapter(parent, self.network)
            self.lexicon = load_lexicon(parent).merged(self.lexicon)
        self.sampler = Sampler(
            corpora,
            tokenizer,
            self.config.special,
            recipe.examples,
            recipe.augment,
            self.network.task,
        )
        # More windows than a small dev text can fill would only repeat it.
        fillable = sum(corpus.characters for corpus in dev) // recipe.examples.window + 8
        self.budget = Budget.of(recipe.run, corpora, tokenizer)
        dev_windows = self.budget.affordable(min(recipe.run.dev_windows, fillable))
        self.dev = self._batches(replace(self.sampler, corpora=dev), dev_windows)
        self.calibration = self._batches(self.sampler, self.budget.affordable(_CALIBRATION_WINDOWS))
        self.precision, self.pruning_share = precision, recipe.prune.until
        blocks = blocks_of(encoder, recipe.prune)
        self.blocks = [block for block in blocks if block.units > block.target]
        if precision == "fused" and (self.blocks or recipe.run.dropout):
            raise InputError("run.precision fused can neither prune nor drop out: use int8")
        self._scale_integers()
        if teacher and precision == "fused":
            teacher.fuse([batch for _, batch in self.calibration[:2]])

        usual_rate = (6e-4 if self.config.rank else 5e-5) / (3 if parent else 1)
        self.peak_rate = recipe.run.learning_rate or usual_rate
        names = (
            _short_name(name)
            for name in (recipe.start_from or self.config.encoder, recipe.run.teacher)
        )
        self.stage = Stage(next(names), recipe_name, 0, next(names))
        self.optimizer = torch.optim.AdamW(
            self.network.trained().values(),
            betas=recipe.run.betas,
            weight_decay=recipe.run.weight_decay,
            fused=True,
        )
        self.state = RunState(_fingerprint(recipe, corpora), digest, LEAST_DEV_WORDS)
        if resumed:
            self.state = load_checkpoint(folder, self.network, self.optimizer, self.state)
            if self.state.prunings:
                self._scale_integers()
            report(f"resuming at step {self.state.step}")
        write_atomically(folder / TOKENIZER_FILE, tokenizer.to_str().encode())
        if not resumed:
            # Before any model is saved, so that a model without a checkpoint is a finished one.
            save_checkpoint(folder, self.network, self.optimizer, self.state)
        report(dev_summary(self.dev, self.network.task, sum(corpus.words for corpus in dev)))
        self.batches = feed(self.sampler, recipe.run, self.state.step, self.device, teacher)
        for name, layer in self.network.low_rank_layers().items():
            layer.is_float = name in self.state.float_layers
        if self.state.precision != precision:
            self._check_precision()
        if parent and not self.state.history:
            # The starting point competes too, so adapting never hands back something worse.
            self._evaluate()
        report(f"training on {self.device} in {precision}")

    @property
    def progress(self) -> float:
        """The share of the budget that is spent."""
        return self.budget.spent(self.state)

    def run(self, started: float) -> None:
        """Trains until the budget is spent. `started` is when the command began."""
        keep_freed_memory()
        self._set_time_aside(started)
        state, saved = self.state, time.monotonic()
        # The first estimate of the time left is reported early.
        reported = saved - max(self.settings.checkpoint_seconds - _FIRST_REPORT_SECONDS, 0)
        while self.progress < 1:
            state.seconds += _seconds_spent(self._step) + _seconds_spent(self._prune_if_due)
            evaluates = self._evaluate_if_due()
            if evaluates or time.monotonic() - saved >= self.settings.checkpoint_seconds:
                save_checkpoint(self.folder, self.network, self.optimizer, state)
                saved = time.monotonic()
            if evaluates or time.monotonic() - reported >= self.settings.checkpoint_seconds:
                reported = time.monotonic()
                if not evaluates:
                    self.report(self._status())
        if state.loss_steps or not (self.folder / ADAPTER_FILE).exists():
            self._evaluate()
            save_checkpoint(self.folder, self.network, self.optimizer, state)
        if not can_build(self.config):
            self.report("exporting this kind of encoder through PyTorch, in float32")
            load_adapter(self.folder, self.network)
            export_traced(self.network, self.calibration[0][1], self.folder)
        self._report_outcome()

    def _set_time_aside(self, started: float) -> None:
        """Reserves time for loading and for the last evaluation.

        A budget in minutes is for the whole command, with its loading and last evaluation.
        """
        if self.budget.minutes:
            batch_seconds = _seconds_spent(lambda: self.network.input_ranges([self.dev[0][1]]))
            last_evaluation = batch_seconds * (len(self.dev) + len(self.calibration))
            set_aside = time.monotonic() - started + last_evaluation
            self.budget = replace(self.budget, set_aside=set_aside)

    def _evaluate_if_due(self) -> bool:
        state = self.state
        due = int(min(self.progress, 1) * self.settings.evaluations)
        if due <= state.evaluations:
            return False
        state.evaluations = due
        has_no_time = self._evaluation_seconds > _EVALUATION_SHARE * state.seconds
        if self.progress >= 1 or (self.budget.minutes and has_no_time):
            return False
        seconds = _seconds_spent(self._check_precision) + _seconds_spent(self._evaluate)
        state.seconds, self._evaluation_seconds = (
            state.seconds + seconds,
            self._evaluation_seconds + seconds,
        )
        return True

    def _step(self) -> None:
        state, settings = self.state, self.settings
        for group in self.optimizer.param_groups:
            group["lr"] = self.peak_rate * learning_rate_factor(settings, self.progress)
        batch, teacher_scores = next(self.batches)
        # Seeded by the step, so that a resumed run drops the same units.
        torch.manual_seed((settings.seed << 32) % 2**63 + state.step)
        self.network.encoder.train(settings.dropout)
        # cuDNN gives an LSTM's gradient only in training mode; the heads have no dropout.
        self.network.heads.train()
        with frozen(lowest_weights(self.network.encoder, settings.frozen_layers)):
            scores = self.network(batch)
        self.network.eval()
        loss = loss_of(
            scores,
            batch,
            settings.comma_weight,
            settings.distillation,
            self.network.deepest,
            teacher_scores,
        )
        if not loss.isfinite():
            raise ModelError(f"training diverged at step {state.step}: lower run.learning_rate")
        loss.backward()
        if settings.clip:
            weights = self.optimizer.param_groups[0]["params"]
            torch.nn.utils.clip_grad_norm_(weights, settings.clip, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        state.step += 1
        state.tokens += batch.tokens
        state.loss_sum += loss.item()
        state.accuracy_sum += self.network.accuracy(scores, batch)
        state.loss_steps += 1

    def _prune_if_due(self) -> None:
        state = self.state
        due = min(int(STAGES * self.progress / self.pruning_share), STAGES)
        if not self.blocks or due <= state.prunings:
            return
        batches = (next(self.batches)[0] for _ in range(_PRUNING_BATCHES))
        losses = (loss_of(self.network(batch), batch) for batch in batches)
        prune_optimizer(self.optimizer, prune(self.blocks, due, losses))
        self._scale_integers()
        # A larger model's score is no measure for this one.
        state.step, state.prunings, state.best = state.step + _PRUNING_BATCHES, due, -1.0

    def _scale_integers(self) -> None:
        if self.precision in INTEGER_PRECISIONS:
            batches = [batch for _, batch in self.calibration[:2]]
            self.network.use_integers(batches, fused=self.precision == "fused")

    def _check_precision(self) -> None:
        """Keeps the layers whose int8 gradient is too far off in floating point, for now."""
        state, layers = self.state, self.network.low_rank_layers()
        is_first, state.precision = state.precision != self.precision, self.precision
        if self.precision not in INTEGER_PRECISIONS:
            return
        # The scales were fitted on the first calibration batches, so another is the fair test.
        cosine = check_precision(self.network, self.calibration[-1][1], self.settings.frozen_layers)
        names = [name for name, layer in layers.items() if layer.is_float]
        if is_first or names != state.float_layers or cosine < LEAST_COSINE:
            kept = f", with {len(names)} of {len(layers)} linear layers kept in it" * bool(names)
            self.report(
                f"{'warning: ' * (cosine < LEAST_COSINE)}the {self.precision} gradient has a "
                f"cosine of {cosine:.2f} with that of floating point{kept}"
            )
        state.float_layers = names

    def _evaluate(self) -> None:
        state = self.state
        scores = dev_scores(self.network, self.dev, self.settings.comma_weight)
        deepest = scores.f1.get(self.network.deepest, {})
        steps, score = state.loss_steps, self._mean_f1(scores.f1)
        record = {
            "step": state.step,
            "tokens": state.tokens,
            "minutes": round(state.seconds / 60, 1),
            "loss": round(state.loss_sum / steps, 4) if steps else None,
            "accuracy": round(state.accuracy_sum / steps, 2) if steps else None,
            "dev_loss": round(scores.loss, 4),
            "dev_accuracy": round(scores.accuracy, 2),
            "dev_f1": scores.f1,
            "dev_other_f1": scores.other_f1,
        }
        by_language = ", ".join(f"{code} {f1:.1f}" for code, f1 in deepest.items())
        self.report(f"{self._status()}, dev F1 {score:.1f} ({by_language})")
        if scores.other_f1:
            self.report(
                "dev F1 of " + ", ".join(f"{k} {v:.1f}" for k, v in scores.other_f1.items())
            )
        state.history.append(record)
        state.loss_sum, state.accuracy_sum, state.loss_steps = 0.0, 0.0, 0
        if score >= state.best or self.settings.keep == "last":
            state.best = score
            ranges = self.network.input_ranges([batch for _, batch in self.calibration])
            stages = [*self.config.stages, replace(self.stage, tokens=state.tokens)]
            config = replace(self.config, training=record, stages=stages)
            save_model(self.folder, self.network, ranges, config, self.lexicon)
        lines = "".join(json.dumps(entry) + "\n" for entry in state.history)
        write_atomically(self.folder / HISTORY_FILE, lines.encode())
        curves = draw_curves(state.history, self.network.deepest)
        write_atomically(self.folder / CURVES_FILE, curves.encode())

    def _mean_f1(self, f1: Mapping[str, Mapping[str, float]]) -> float:
        """Returns the deepest size's F1, averaged over the languages that the model has."""
        deepest = f1.get(self.network.deepest, {})
        known = [score for code, score in deepest.items() if code in self.config.languages]
        return fmean(known or deepest.values() or [0.0])

    def _report_outcome(self) -> None:
        state, first = self.state, self.state.history[0]
        kept = f"done: the {self.settings.keep} model, with dev F1 {state.best:.1f}"
        if first["step"]:
            self.report(f"{kept}, is in {self.folder}")
        else:
            before = self._mean_f1(first["dev_f1"])
            self.report(f"{kept} against {before:.1f} before training, is in {self.folder}")
        if state.best <= 0:
            self.report("warning: it got nothing right on the dev text, so it needs more training")
        elif not first["step"] and self._has_one_source:
            self.report(_MIXING_ADVICE)

    def _status(self) -> str:
        state = self.state
        if not state.loss_steps:
            return "before training"
        spent = min(self.progress, 1)
        minutes = math.ceil(state.seconds * (1 - spent) / spent / 60)
        left = f"about {minutes} min left, " if minutes else ""
        return (
            f"{spent:4.0%} step {state.step}, {left}"
            f"{state.tokens / state.seconds:.0f} tokens/s, "
            f"loss {state.loss_sum / state.loss_steps:.3f}"
        )

    def _batches(self, sampler: Sampler, count: int) -> list[tuple[list[Example], Batch]]:
        windows, size = sampler.plain_windows(count), self.settings.batch
        groups = [windows[start : start + size] for start in range(0, count, size)]
        padding = self.config.special.padding
        return [(group, Batch.of(group, padding, self.device)) for group in groups]


def _short_name(name: str | None) -> str:
    """Returns a model's name, with a local folder's path cut to its last part.

    A folder's path is private, and a model is shared.
    """
    return Path(name).resolve().name if name and Path(name).expanduser().is_dir() else name or ""


def _seconds_spent(step: Callable[[], object]) -> float:
    """Runs `step`, and returns the seconds that it took.

    Time for which the process was suspended, as by Ctrl-Z, is not charged to the budget.
    """
    started, worked = time.monotonic(), time.process_time()
    step()
    elapsed, worked = time.monotonic() - started, time.process_time() - worked
    return worked if elapsed > worked + _SUSPENDED_SECONDS else elapsed


def _fingerprint(recipe: Recipe, corpora: list[Corpus]) -> str:
    # Defaults are left out, so that a key added later does not strand older runs.
    hardware = {"device", "precision", "checkpoint_seconds", "workers", "threads"}
    free = {"data": {"root": True, "hint": True}, "run": hardware}
    settings = recipe.model_dump(mode="json", exclude=free, exclude_defaults=True)  # type: ignore[arg-type]
    # Stored runs left this key out of their fingerprint when it was true.
    if recipe.run.fit_decoding:
        del settings["run"]["fit_decoding"]
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for corpus in corpora:
        for text in corpus.documents:
            digest.update(text.encode(errors="replace"))
    return digest.hexdigest()
