"""The stage that follows the model: it plans each wide loss, and lays the result over the fill."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np

from engine.caching import Cache
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import Marks
from engine.imaging.origins import Origin, Origins
from engine.imaging.outlines import Point, Stroke, bounds_of
from engine.imaging.raster import depth_in
from engine.imaging.rects import Rect
from engine.imaging.steering import Source
from engine.murals.filling.analogy.losses import Loss, LossFinder
from engine.murals.filling.analogy.planner import Planner
from engine.murals.filling.analogy.plans import Plan
from engine.murals.filling.analogy.reduction import ReducedWall
from engine.murals.filling.analogy.rendering import APRON, render, source_of
from engine.murals.filling.painters import Painter
from engine.murals.staleness import inputs_within
from engine.networks.devices import one_core
from engine.progress import Progress, in_parallel, part_of

CONTINUED = 12  # px of depth to which a model can be said to continue the rim
FEWEST_PROBES = 2  # moderate losses that are always searched for
PLANNING_SHARE = 0.7  # of the progress bar


class Rebuilder:
    """For a model with no `analogy`, it rebuilds only the losses that the user has steered.

    A change of marks has nearby losses planned again, but rendered again only if the plan differs.
    """

    def __init__(self, painter: Painter) -> None:
        self._painter, self._workers = painter, painter.workers
        self._finder, self._reduced, self._store = LossFinder(), ReducedWall(), ScratchStore()
        self._plans: Cache[Hashable, Plan | None] = Cache(megabytes=64)
        self._tiles: Cache[Hashable, FilledTile] = Cache(megabytes=16)

    def rebuild(self, fill: Fill, marks: Marks, progress: Progress) -> Fill:
        """`fill`, with its wide losses rebuilt and the basis of their pixels recorded."""
        losses = sorted(self._losses(fill, marks), key=lambda loss: loss.turn)
        earlier: list[Loss] = []
        for _, group in groupby(losses, lambda loss: loss.turn):
            planners = [self._planner(fill, marks, loss, tuple(earlier)) for loss in group]
            shares = (len(earlier) / len(losses), (len(earlier) + len(planners)) / len(losses))
            # A chosen source may not reach everywhere, so it is laid over the automatic fill.
            unchosen = [
                replace(p, choice=None) if isinstance(p.choice, Source) else p for p in planners
            ]
            fill = self._rebuild(fill, unchosen, part_of(progress, *shares))
            if chosen := [replace(p, fill=fill) for p in planners if isinstance(p.choice, Source)]:
                fill = self._rebuild(fill, chosen, part_of(progress, shares[1], shares[1]))
            earlier += [planner.loss for planner in planners]
        return fill

    def candidates(self, fill: Fill, marks: Marks, point: Point) -> list[Source]:
        """The likeliest sources for the loss at `point`, whatever has been chosen for it."""
        if not (loss := self._finder.loss_at(fill, point)):
            return []
        planner = self._planner(fill, marks, loss, ())
        planner = replace(
            planner,
            choice=None,
            loss=replace(loss, is_moderate=False) if loss.is_moderate else loss,
        )
        plan = self._plans.get(planner.key, partial(planner.plan, self._reduced))
        sources = [planner.source_for(each, point) for each in (plan.repeats if plan else [])]
        return [each for each in sources if bounds_of([each.paint]).meets(fill.wall.bounds)]

    def _losses(self, fill: Fill, marks: Marks) -> list[Loss]:
        losses = self._finder.wide_losses(fill)
        for steer in (*marks.sources, *marks.samplings):
            if steer.loss and not any(loss.holds(steer.loss) for loss in losses):
                losses += filter(None, [self._finder.loss_at(fill, steer.loss)])
        return losses

    def _planner(self, fill: Fill, marks: Marks, loss: Loss, earlier: tuple[Loss, ...]) -> Planner:
        near = loss.frame.grown(APRON)
        guides = [g for g in marks.guides if bounds_of(g.points, g.radius).meets(near)]
        samplings = [each for each in marks.samplings if not each.loss or loss.holds(each.loss)]
        choice = next((each for each in reversed(marks.sources) if loss.holds(each.loss)), None)
        return Planner(fill, loss, earlier, guides, samplings, choice, self._painter.judge)

    def _planned(self, planners: list[Planner], progress: Progress) -> dict[Planner, Plan | None]:
        """The roundest moderate losses go first. If none has a repeat, the rest are spared."""
        wanted = [each for each in planners if self._painter.model.analogy or each.is_steered]
        optional = [each for each in wanted if each.is_optional]
        optional.sort(key=lambda each: -each.loss.roundness)
        probes = max(FEWEST_PROBES, len(optional) // 6)
        first = [each for each in wanted if not each.is_optional] + optional[:probes]
        plans = self._plans_of(first, part_of(progress, 0, 0.7))
        if any(plans[each] for each in optional[:probes]):
            plans |= self._plans_of(optional[probes:], part_of(progress, 0.7, 1))
        return {each: plans.get(each) for each in planners}

    def _plans_of(self, planners: list[Planner], progress: Progress) -> dict[Planner, Plan | None]:
        def plan(planner: Planner) -> Plan | None:
            with one_core():
                return self._plans.get(planner.key, partial(planner.plan, self._reduced))

        # The wall is reduced first, so that a lone loss has every core for that.
        unplanned = (each for each in planners if each.key not in self._plans)
        needed = list({(p.fill, p.loss.factor, tile) for p in unplanned for tile in p.tiles})
        reducing = part_of(progress, 0, 0.3)
        for _ in in_parallel(lambda at: self._reduced.tile(*at), needed, reducing, self._workers):
            pass
        return dict(in_parallel(plan, planners, part_of(progress, 0.3, 1), self._workers))

    def _rebuild(self, fill: Fill, planners: list[Planner], progress: Progress) -> Fill:
        plans = self._planned(planners, part_of(progress, 0, PLANNING_SHARE))
        plans = {each: plan for each, plan in plans.items() if plan or not each.loss.is_moderate}

        def rebuilt(frame: Rect) -> FilledTile:
            tile = fill.tiles[frame]
            for planner, plan in plans.items():
                if planner.loss.frame.meets(frame):
                    key = frame, tile, *_inputs(planner, plan, frame)
                    tile = self._tiles.get(key, partial(self._laid, planner, plan, frame, tile))
            return tile

        frames = sorted({frame for each in plans for frame in fill.near(each.loss.frame)})
        tiles = dict(
            in_parallel(rebuilt, frames, part_of(progress, PLANNING_SHARE, 1), self._workers)
        )
        return Fill(fill.wall, {**fill.tiles, **tiles})

    def _laid(
        self, planner: Planner, plan: Plan | None, frame: Rect, tile: FilledTile
    ) -> FilledTile:
        """`tile`, with its part of one loss rebuilt."""
        fill, loss = planner.fill, planner.loss
        around = (loss.frame & frame).grown(APRON) & fill.wall.bounds
        hole = loss.read(around) & fill.mask(around)
        deep = depth_in(hole) > CONTINUED
        for guide in planner.guides:  # a line that was drawn outranks any source
            hole &= ~Stroke(guide.points, guide.radius).read(around)
        rows, columns = np.nonzero(tile.mask)
        rows, columns = rows + frame.top - around.top, columns + frame.left - around.left
        inside = (rows >= 0) & (rows < around.height) & (columns >= 0) & (columns < around.width)
        at, values = (rows[inside], columns[inside]), tile.values.copy()
        # The first of the table is for a model's own fill, beyond the reach of the rim.
        table, numbers = [Origin(basis="conjecture")], np.full(len(values), -1)
        numbers[inside] = np.where(deep[at], 0, -1)
        numbers[tile.origins.where(lambda origin: origin.basis)] = -1
        if plan:
            rendered = render(fill, plan, loss.factor, around, hole, self._painter)
            values[inside] = np.where(hole[at][:, None], rendered.paint[at], values[inside])
            number = np.where(rendered.at_rim, 1, rendered.loans + 2)
            numbers[inside] = np.where(rendered.loans[at] < 0, numbers[inside], number[at])
            table += _origins(planner, plan)
        changed = numbers >= 0
        origins = tile.origins.replaced(changed, Origins(table, numbers[changed].astype(np.uint32)))
        return FilledTile(self._store, tile.mask, values, origins)


def _origins(planner: Planner, plan: Plan) -> Iterator[Origin]:
    """That of the rim, then one for each loan."""
    source = planner.choice if isinstance(planner.choice, Source) else None
    yield Origin(source=source, basis="rim")
    for loan in plan.loans:
        if loan.is_repeat:
            outline = source_of(loan, planner.loss.factor)
            yield Origin(source=source, basis="analogy", copied_from=outline)
        else:
            yield Origin(basis="conjecture")


def _inputs(planner: Planner, plan: Plan | None, frame: Rect) -> Iterator[Hashable]:
    """All that the pixels of a loss within `frame` depend on."""
    fill, loss = planner.fill, planner.loss
    yield loss.frame, loss.cells.tobytes(), planner.choice, *planner.guides
    rects = [frame.grown(APRON)]
    if plan:
        yield plan.digest
        rects += [loan.source.enlarged(loss.factor) for loan in plan.loans]
    yield inputs_within((each & fill.wall.bounds for each in rects), fill)
