// What differs between two operands, as in results/compare/compare.c.
'use strict';

/** @typedef {Difference & {id: number, pair: StepPair}} PairDifference */
/**
 * @typedef {object} Comparison
 * @property {Side} before
 * @property {Side} after
 * @property {StepPair[]} pairs
 * @property {boolean} alike
 * @property {Measurements[]} measurements of each pair, in each metric that it has
 * @property {PairDifference[]} differences
 * @property {number} common tests with a result on both sides
 * @property {number} tried those of them that are not unsupported on either
 * @property {number} regressions
 */

/**
 * The kind of difference, or ''.
 * @param {number | null} before
 * @param {number | null} after
 */
function compareClassify(before, after) {
    const {passed, failed} = before === null ? {passed: false, failed: false} : OUTLINE.verdicts[before];
    const ranBefore = before !== null && before !== VERDICT.UNSUPPORTED;
    if (after !== null && OUTLINE.verdicts[after].failed)
        return failed && (before !== VERDICT.ERROR || after === VERDICT.ERROR) ? 'still_failing' : KIND.broken;
    if (after === null || (after === VERDICT.UNSUPPORTED && ranBefore))
        return passed ? KIND.lost : 'removed';
    if (after === VERDICT.FLAKY)
        return 'flaky';
    if (before === after)
        return '';
    if (!ranBefore)
        return 'added';
    if (after === VERDICT.XFAIL)
        return 'excused';
    return passed ? '' : KIND.fixed;
}

/**
 * Regressions first, then the largest changes, then by name.
 * @param {Difference} a
 * @param {Difference} b of the same kind
 */
function compareOrder(a, b) {
    return Number(b.regression) - Number(a.regression) ||
        (a.metric === undefined ? 0 : changeSize(b) - changeSize(a)) ||
        (a.test < b.test ? -1 : Number(a.test > b.test));
}

/**
 * Visits every test of either side.
 * @param {(Results | null)[]} sides
 * @param {(id: number, before: Result | null, after: Result | null) => void} visit
 */
function compareWalk([before, after], visit) {
    const [old, now] = [before ? before.ids : [], after ? after.ids : []];
    for (let i = 0, j = 0; i < old.length || j < now.length;) {
        const id = Math.min(i < old.length ? old[i] : Infinity, j < now.length ? now[j] : Infinity);
        visit(id, before && old[i] === id ? new Result(before, i++) : null,
            after && now[j] === id ? new Result(after, j++) : null);
    }
}

/**
 * Tells whether the later side meant to leave out a test that the earlier had.
 * @param {Comparison} comparison
 * @param {Results | null} results of the later side
 * @returns {(test: string, before: Result) => boolean}
 */
function compareLeftOut({before, after}, results) {
    if (!results)
        return () => !after.run.imported;
    const scope = new Scope(after.run, before.run);
    const origins = new Set(pairingHosted(results.place.track) ?
        results.ids.map((_, index) => results.text(COLUMN.origin, index)) : []);
    return (test, result) => {
        const origin = pairingHosted(result.track) && result.results.text(COLUMN.origin, result.index);
        return origin ? scope.leavesOutCheck(test, origin, origins.has(origin)) : scope.leavesOut(test);
    };
}

/**
 * @param {Comparison} comparison
 * @param {StepPair} pair
 * @returns {Promise<Pass[]>}
 */
async function compareVerdicts(comparison, pair) {
    const sides = await Promise.all([pair.before, pair.after].map(step => step && resultsLoad(step)));
    /** @type {Pass[]} */
    const passes = [];
    /** @type {{id: number, kind: string, before: Result | null, after: Result | null}[]} */
    const found = [];
    compareWalk(sides, (id, before, after) => {
        if (before && after) {
            comparison.common++;
            comparison.tried += Number(before.verdict !== VERDICT.UNSUPPORTED && after.verdict !== VERDICT.UNSUPPORTED);
            if (OUTLINE.verdicts[before.verdict].passed && OUTLINE.verdicts[after.verdict].passed)
                passes.push({id, before, after});
        }
        const kind = compareClassify(before && before.verdict, after && after.verdict);
        if (kind)
            found.push({id, kind, before, after});
    });
    await namesLoad(found.map(({id}) => id));
    const isLeftOut = found.some(({after}) => !after) && compareLeftOut(comparison, sides[1]);
    for (const {id, kind: plain, before, after} of found) {
        const kind = before && !after && isLeftOut && isLeftOut(nameOf(id), before) ? 'left_out' : plain;
        comparison.differences.push({
            id, pair, kind, test: nameOf(id), before: before && before.verdict, after: after && after.verdict,
            phase: after ? after.phase : 0, reason: after && after.verdict !== VERDICT.PASS ? after.reason : null,
            regression: kind === KIND.broken || kind === KIND.lost,
        });
    }
    return passes;
}

/**
 * @param {Comparison} comparison
 * @param {Measurements} measurements
 */
async function compareMetric(comparison, measurements) {
    const {metric, pair} = measurements;
    const listed = await measurements.listed();
    await namesLoad(listed.map(({pass}) => pass.id));
    comparison.measurements.push(measurements);
    for (const {pass, regression} of listed) {
        const [before, after] = [pass.before.value(metric), pass.after.value(metric)];
        const kind = after > before ? KIND.worse : KIND.better;
        const test = nameOf(pass.id);
        comparison.differences.push({id: pass.id, pair, kind, test, metric, before, after, regression});
    }
}

/**
 * @param {string[]} operands two
 * @returns {Promise<Comparison>}
 */
async function compareOperands(operands) {
    const {before, after} = await operandsRead(operands);
    /** @type {Comparison} */
    const comparison = {
        before, after, ...pairingMatch(before, after), measurements: [], differences: [], common: 0, tried: 0,
        regressions: 0,
    };
    for (const pair of comparison.pairs) {
        const isWhole = pair.before && pair.after;
        const passes = comparison.alike || isWhole ? await compareVerdicts(comparison, pair) : [];
        for (const metric of passes.length ? METRICS : []) {
            const measurements =
                new Measurements(comparison, /** @type {Measurements['pair']} */ (pair), passes, metric);
            if (measurements.measured.length)
                await compareMetric(comparison, measurements);
        }
        comparison.regressions += Number(Boolean(pair.after && placeProblem(pair.after)));
    }
    comparison.regressions += comparison.differences.filter(({regression}) => regression).length;
    return comparison;
}
