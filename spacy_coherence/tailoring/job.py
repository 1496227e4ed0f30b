"""Prepare, train, judge, calibrate and store. A second call goes on where a killed one stopped."""

import hashlib
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import Any

import spacy
from spacy.training.initialize import init_nlp
from tqdm import tqdm
from tqdm.contrib import DummyTqdmFile

from ..corpora.passages import Passage
from ..corpora.prepare import SUMMARY, write_corpus
from ..files import replacing
from ..pipeline.bundle import Bundle
from ..training.calibrating import calibrate_bundle
from ..training.resumable import train
from .budget import Budget, measure_pace, share_out
from .figures import FEWEST_FOR_A_VERDICT, HeldOut, is_gain, order_figures, rating_figures
from .finishing import bundle_of, observe_held_out, read_split, save_model
from .folders import Folders
from .recipe import Recipe
from .scale import Scale
from .splits import Split, cut, deal
from .surface import predict_by_surface
from .texts import Tell, Text

_PARSED_WORDS_A_MINUTE = 20_000  # of the budget, which leaves most of it to training
_TRAINING_SHARE = 0.85
_FEWEST_PASSAGES = 20
_SENTENCES_FOR_FINDINGS = 500


@dataclass(frozen=True)
class Job:
    """`steps` overrides the time. `began` is the clock's reading when the command started."""

    texts: Sequence[Text]
    scale: Scale | None
    recipe: Recipe
    folders: Folders
    parser: str | None
    minutes: float
    steps: int | None
    began: float
    name: str
    keep_corpus: Path | None
    gpu_id: int
    tell: Tell

    @cached_property
    def _splits(self) -> list[Split]:
        return deal(self.texts, is_rated=bool(self.scale))

    @cached_property
    def _passages(self) -> list[list[Passage]]:
        return cut(self.texts, self.scale)

    def run(self) -> dict[str, Any]:
        """Returns the report."""
        if empty := [n for s in self._splits for n, own in s.items() if not self._words(own)]:
            raise ValueError(f"Too little prose: the texts for {empty[0]} hold only debris.")
        if (kept := self._words(range(len(self.texts))) / sum(t.words for t in self.texts)) < 0.95:
            self.tell(
                f"Left out {1 - kept:.0%} of the words: repeated sentences, and those of over 120 "
                "words or under 60% letters."
            )
        plan, held = self.folders.open_plan(self._key()), HeldOut()
        corpora = [self._prepare(number) for number in range(len(self._splits))]
        if "budget" not in plan:
            plan["budget"] = asdict(self._plan_budget(corpora[0]))
            self.folders.save_plan(plan)
        budget = Budget(**plan["budget"])
        steps = budget.steps
        for number, (split, corpus) in enumerate(zip(self._splits, corpora, strict=True)):
            sizes = ", ".join(f"{len(places):,} for {part}" for part, places in split.items())
            which = f"Run {number + 1} of {len(corpora)}" if len(corpora) > 1 else "Training"
            self.tell(f"{which}: {budget.steps:,} steps. Texts: {sizes}.")
            trained, taken = self._train(number, corpus, budget)
            steps = min(steps, taken)
            bundle = bundle_of(spacy.load(trained))
            bundle.round_weights()
            if "test" in split:
                self._judge(bundle, split, corpus, held, budget.test)
        report = self._report(held) | {"steps": steps, "planned_steps": budget.steps}
        self._calibrate(bundle, corpus, report, budget.calibration)
        report = {"model": bundle.identify()} | report
        self.folders.check()
        if self.keep_corpus:
            with replacing(self.keep_corpus) as draft:
                shutil.copytree(corpus, draft)
        save_model(bundle, trained, self.folders.output, self.keep_corpus, report)
        self.folders.clear_work()
        return report

    def _key(self) -> str:
        recipe = self.recipe
        start = recipe.start.identify() if recipe.start else None
        settings = recipe.lang, recipe.source, start, recipe.encoder, recipe.trained_layers
        digest = hashlib.sha256(repr((settings, self.parser, self.minutes, self.steps)).encode())
        for passages in self._passages:
            digest.update(repr(passages).encode())
        return digest.hexdigest()

    def _words(self, places: Sequence[int]) -> int:
        return sum(passage.size for i in places for passage in self._passages[i])

    def _prepare(self, number: int) -> Path:
        corpus, split = self.folders.work / f"corpus-{number}", self._splits[number]
        if not (corpus / SUMMARY).is_file():
            write_corpus(
                {part: [p for i in own for p in self._passages[i]] for part, own in split.items()},
                corpus,
                lang=self.recipe.lang,
                parser=self.parser,
                gold=self.recipe.has_labels and not self.parser,
                entities=False,
                parse_words=max(
                    1, round(self.minutes * _PARSED_WORDS_A_MINUTE / len(self._splits))
                ),
                workers=1,
                unreadable=[],
            )
        return corpus

    def _seconds_left(self) -> float:
        return self.began + 60 * self.minutes - monotonic()

    def _plan_budget(self, corpus: Path) -> Budget:
        if self.steps:
            return Budget(self.steps)
        words = {part: self._words(places) for part, places in self._splits[0].items()}
        pace = measure_pace(self.recipe, corpus, self.gpu_id)
        budget = share_out(self._seconds_left() / len(self._splits), pace, words, self.recipe)
        if budget.overrun > 0:
            over = budget.overrun * len(self._splits) / 60
            self.tell(f"Even the least work takes about {over:.1f} minutes more than was given.")
        elif budget.steps * pace.step_words < words["train"] and not self.scale:
            self.tell("That time is too short for one pass over the texts. See --minutes.")
        return budget

    def _limit(self, places: Sequence[int], words: int) -> int:
        """How many passages of these texts hold about so many words."""
        count = sum(len(self._passages[i]) for i in places)
        return max(_FEWEST_PASSAGES, min(count, round(count * words / self._words(places))))

    def _train(self, number: int, corpus: Path, budget: Budget) -> tuple[Path, int]:
        steps, limit = budget.steps, self._limit(self._splits[number]["dev"], budget.evaluation)
        config = self.recipe.config(corpus, steps=steps, dev_limit=limit)
        share = _TRAINING_SHARE * self._seconds_left() / (len(self._splits) - number)
        folder, deadline = self.folders.work / f"run-{number}", monotonic() + share
        bar = tqdm(total=steps, unit="step", disable=None, leave=False, file=sys.stderr)
        with bar, redirect_stdout(DummyTqdmFile(sys.stderr)):  # type: ignore[type-var]

            def ends_at(step: int) -> bool:
                bar.update(step - bar.n)
                return not self.steps and step > 0 and monotonic() > deadline

            progress = train(config, folder, gpu_id=self.gpu_id, ends_at=ends_at)
        return folder / "model-best", progress.step

    def _before(self, corpus: Path) -> Bundle:
        """The network as training found it, without a head for ratings."""
        if self.recipe.start:
            return self.recipe.start
        config = replace(self.recipe, is_rated=False).config(corpus, steps=1, dev_limit=0)
        return bundle_of(init_nlp(config, use_gpu=self.gpu_id))

    def _judge(self, bundle: Bundle, split: Split, corpus: Path, held: HeldOut, words: int) -> None:
        passages = read_split(corpus / "test", self.recipe.lang)
        if len(self._splits) == 1:
            passages = passages[: self._limit(split["test"], words)]
        owners, documents = [i for i, _ in passages], [document for _, document in passages]
        before = self._before(corpus).network.to(next(bundle.network.parameters()).device)
        held.owners += owners
        held.before += observe_held_out(before, documents, rated=False)
        held.after += observe_held_out(bundle.network, documents, rated=bool(self.scale))
        if self.scale:
            known = [self.texts[i] for i in split["train"] + split["dev"]]
            places = [self.scale.place(text.rating) for text in known]
            new = [self.texts[i] for i in owners]
            held.surface += predict_by_surface(known, places, new).tolist()
            held.majority += [Counter(places).most_common(1)[0][0]] * len(owners)

    def _report(self, held: HeldOut) -> dict[str, Any]:
        order, count = (
            order_figures(held, self.texts),
            len({self.texts[i].document for i in held.owners}),
        )
        ratings = rating_figures(held, self.texts, self.scale) if self.scale else None
        gains = (
            [ratings[n]["rho"] for n in ("gain", "after")] if ratings else [order["pra"]["gain"]]
        )
        return {
            "start": self.recipe.start.identify() if self.recipe.start else None,
            "texts": len(self.texts),
            "held_out_documents": count,
            "cross_validated": len(self._splits) > 1,
            "order": order,
            "ratings": ratings,
            "is_better": count >= FEWEST_FOR_A_VERDICT and all(map(is_gain, gains)),
        }

    def _calibrate(self, bundle: Bundle, corpus: Path, report: dict[str, Any], words: int) -> None:
        passages = read_split(corpus / "dev", self.recipe.lang)
        limit = self._limit(self._splits[-1]["dev"], words)
        bundle.name = self.name
        documents, start = [document for _, document in passages[:limit]], self.recipe.start
        # Detectors that are fitted to a few faults mistake one kind for another.
        is_little = sum(map(len, documents)) < _SENTENCES_FOR_FINDINGS
        borrowed = start.detectors if start and is_little else None
        calibrate_bundle(bundle, documents, borrowed=borrowed)
        if borrowed:
            bundle.detectors = borrowed
            self.tell("Too little text is held out to fit the findings, so the start's are kept.")
        elif bundle.detectors and (count := bundle.detectors.sentences) < _SENTENCES_FOR_FINDINGS:
            self.tell(f"The findings' threshold rests on only {count:,} sentences, and is rough.")
        if bundle.calibration and report["ratings"] and (rho := report["ratings"]["after"]["rho"]):
            bundle.calibration = replace(bundle.calibration, agreement=round(rho["value"], 3))
