"""Takes whole documents through clean-up and the pipeline."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from virgule.core.document import Document
from virgule.core.draft import Draft
from virgule.core.rewrites import RewrittenDocument
from virgule.engines.engine import Engine
from virgule.errors import InputError
from virgule.languages.detect import main_language
from virgule.pipeline.asides import ReadingOrder
from virgule.pipeline.cleaning import clean_documents, context_of, split_again
from virgule.pipeline.continuation import continuing, language_before
from virgule.pipeline.decide import Pipeline, edits_of
from virgule.pipeline.options import Options
from virgule.pipeline.plan import Plan
from virgule.pipeline.split import SplitDocument, split_document
from virgule.pipeline.turns import weigh_last_stops
from virgule.tools.progress import Progress, part_of


def plan_documents(
    documents: Sequence[Document],
    engine_for: Callable[[Collection[str]], Engine],
    options: Options,
    density: float,
    progress: Progress,
    needs_confidence: bool = True,
) -> list[Plan]:
    """Cleans up and restores each document independently, and returns their plans.

    Args:
        engine_for: Chooses a document's engine by the codes of its languages.
        needs_confidence: Weigh the stop at each document's end, which takes one more window.
    """
    if hint := language_before(options.before):
        documents = [replace(each, language_hint=each.language_hint or hint) for each in documents]
    groups: dict[Engine, dict[int, SplitDocument]] = defaultdict(dict)
    for index, document in enumerate(documents):
        split = split_document(document, options.lang, progress)
        groups[engine_for(split.codes)][index] = split
    plans: dict[int, Plan] = {}
    for engine, group in groups.items():
        part = part_of(progress, len(plans) / len(documents), len(group) / len(documents))
        pipeline = Pipeline(engine, options, density)
        found = _plan_together(list(group.values()), pipeline, part, needs_confidence)
        plans.update(zip(group, found, strict=True))
    return [plans[index] for index in range(len(documents))]


def _plan_together(
    splits: list[SplitDocument], pipeline: Pipeline, progress: Progress, needs_confidence: bool
) -> list[Plan]:
    before = pipeline.options.before
    if before and not pipeline.traits.streams:
        raise InputError(f"{pipeline.traits.name} weighs a whole text, so it cannot continue one")
    rewritten_documents = [RewrittenDocument(split.document) for split in splits]
    if pipeline.cleaner:
        cleaned = clean_documents(splits, pipeline, part_of(progress, 0, 0.5))
        rewritten_documents = [each.rewritten for each in cleaned]
        splits = list(map(split_again, splits, rewritten_documents))
        contexts = [
            replace(context_of(split), known=each.scores_for(split.words))
            for split, each in zip(splits, cleaned, strict=True)
        ]
        progress = part_of(progress, 0.5, 0.5)
    else:
        contexts = list(map(context_of, splits))
    if before:
        # The scores of clean-up's pass were given without that context.
        contexts = [
            continuing(replace(context, known=None), before, split.document, split.words[0])
            if split.words
            else context
            for context, split in zip(contexts, splits, strict=True)
        ]
    orders = [ReadingOrder(split.words, split.document.boundaries) for split in splits]
    drafts = pipeline.decide_each(map(ReadingOrder.arranged, orders, contexts), progress)
    plans = [
        _plan(*each, pipeline)
        for each in zip(splits, rewritten_documents, orders, drafts, strict=True)
    ]
    if needs_confidence:
        ends = (
            ([*context.words, *plan.words], plan.choices[-1])
            for context, plan in zip(contexts, plans, strict=True)
            if plan.words
        )
        weigh_last_stops(pipeline.engine, ends)
    return plans


def _plan(
    split: SplitDocument,
    rewritten: RewrittenDocument,
    order: ReadingOrder,
    draft: Draft,
    pipeline: Pipeline,
) -> Plan:
    edits = edits_of(draft)
    if order.is_changed:
        edits.sort(key=lambda edit: edit.start)
    plan = Plan(
        rewritten,
        main_language(split.stretches, len(split.speech)),
        split.words,
        order.restored(draft),
        edits,
        *pipeline.notices(split.speech, split.stretches),
    )
    return plan.with_paragraphs() if pipeline.options.paragraphs else plan
