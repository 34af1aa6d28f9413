// Which measurements of a pair of steps stand out from noise, as in results/compare/metrics.c, which gives the reasons.
'use strict';

/** @typedef {[factor: number, amount: number]} Threshold */
/** @typedef {{listed: Threshold, regression: Threshold, toolAmount?: number}} Thresholds */
/** @typedef {{id: number, before: Result, after: Result}} Pass a test that passed on both sides */
/** @typedef {{rise: number, fall: number}} Noise */

/** @type {Record<string, Thresholds>} */
const METRICS_THRESHOLDS = {
    oneTime: {listed: [1.1, 2000], regression: [2, 20000], toolAmount: 200000},
    sampledTime: {listed: [1.02, 100], regression: [1.1, 1000], toolAmount: 10000},
    iteration_ns: {listed: [1.1, 200], regression: [2, 1000]},
    instructions: {listed: [1.01, 1e5], regression: [1.1, 1e7]},
    peak_memory_bytes: {listed: [1.1, 4 * 2 ** 20], regression: [2, 256 * 2 ** 20]},
    text_bytes: {listed: [1, 1], regression: [1.1, 1024]},
};
const METRICS_ENOUGH = {tests: 20, manyTests: 200, history: 4};
const METRICS_HISTORY_LIMIT = 8;
const METRICS_LEAST_MICROSECONDS = {usual: 10000, alone: 1000};

/**
 * @param {Threshold} threshold
 * @param {number} low
 * @param {number} high
 */
function metricsReach([factor, amount], low, high) {
    return high >= low * factor && high - low >= amount;
}

/** @param {number[]} values */
function metricsSorted(values) {
    return Float64Array.from(values).sort();
}

/** The measurements of one metric in a pair of steps. */
class Measurements {
    /**
     * @param {Comparison} comparison
     * @param {{before: RunStep, after: RunStep, tools: ToolChange[]}} pair
     * @param {Pass[]} passes
     * @param {number} metric
     */
    constructor(comparison, pair, passes, metric) {
        this.comparison = comparison;
        this.pair = pair;
        this.metric = metric;
        this.facts = OUTLINE.metrics[metric];
        this.passes = passes.filter(({before, after}) =>
            before.value(metric) > 0 && after.value(metric) > 0 && this.takenAlike(before, after));
        this.measured = this.passes.filter(pass => !this.isCopy(pass));
    }

    /**
     * @param {Result} a
     * @param {Result} b
     */
    takenAlike(a, b) {
        return !((a.timing(this.metric) ^ b.timing(this.metric)) & ~TIMING_REUSED);
    }

    /** @param {Pass} pass */
    isCopy({before, after}) {
        return before.value(this.metric) === after.value(this.metric) &&
            ((before.timing(this.metric) | after.timing(this.metric)) & TIMING_REUSED) !== 0;
    }

    /** @param {Pass} pass */
    logarithm({before, after}) {
        return Math.log(after.value(this.metric) / before.value(this.metric));
    }

    /** @param {Pass} pass */
    isTooShort({before, after}) {
        const least = METRICS_LEAST_MICROSECONDS[after.timing(this.metric) & TIMING_ALONE ? 'alone' : 'usual'];
        return this.facts.name.endsWith('_ms') && Math.max(before.value(this.metric), after.value(this.metric)) < least;
    }

    /** Its count is 0 if there is none. */
    mean() {
        const passes = this.passes.filter(pass => !this.isTooShort(pass));
        const count = passes.every(pass => this.isCopy(pass)) ? 0 : passes.length;
        return {ratio: Math.exp(sum(passes.map(pass => this.logarithm(pass))) / count), count};
    }

    /** @returns {Noise} */
    noise() {
        const count = this.measured.length;
        if (!this.facts.isTime || count < METRICS_ENOUGH.tests || !this.comparison.alike)
            return {rise: 0, fall: 0};
        const values = metricsSorted(this.measured.map(pass => this.logarithm(pass)));
        const deviation = values.map(value => Math.abs(value - values[count >> 1])).sort()[count >> 1];
        const spread = this.measured.filter(({before, after}) => this.facts.followsCode && before.hasCodeOf(after))
            .reduce((most, pass) => Math.max(most, Math.abs(this.logarithm(pass))), 5 * 1.4826 * deviation);
        const trimmed = count < METRICS_ENOUGH.manyTests ? 2 : 0;
        return {rise: Math.max(spread, -values[trimmed]), fall: Math.max(spread, values[count - 1 - trimmed])};
    }

    /** @param {Pass} pass */
    didSameWork({before, after}) {
        const {pair} = this;
        return this.facts.name !== 'text_bytes' && before.hasCodeOf(after) && (this.facts.followsCode ||
            (pair.before.step.id === pair.after.step.id && pair.after.step.tools.length > 0 && !pair.tools.length &&
                (before.run.revision || '') === (after.run.revision || '')));
    }

    /** @param {Pass} pass */
    async historyExplains(pass) {
        const {metric} = this;
        const {track} = pass.before;
        const places = track.runs.map((_, position) => ({track, position}))
            .filter(place => placeRun(place).event <= pass.before.run.event)
            .sort((a, b) => placeRun(b).event - placeRun(a).event).slice(0, METRICS_HISTORY_LIMIT);
        const values = present(await Promise.all(places.map(place => resultLoad(place, pass.id))))
            .filter(result => result.value(metric) > 0 && !(result.timing(metric) & TIMING_REUSED) &&
                OUTLINE.verdicts[result.verdict].passed && this.takenAlike(result, pass.before))
            .map(result => Math.log(result.value(metric)));
        if (values.length < METRICS_ENOUGH.history)
            return false;
        const steps = metricsSorted(values.slice(1).map((value, i) => Math.abs(value - values[i])));
        const scatter = 5 * steps[steps.length >> 1];
        const movement = this.logarithm(pass);
        const fromUsual = Math.log(pass.after.value(metric)) - metricsSorted(values)[values.length >> 1];
        return Math.abs(movement) <= scatter || (movement < 0 && Math.abs(fromUsual) <= scatter &&
            -movement < Math.log(METRICS_THRESHOLDS.oneTime.regression[0]));
    }

    /**
     * Those that a test is judged by; null if noise explains its change. Single times are yet to be held against the
     * test's history.
     * @param {Pass} pass
     * @param {Noise} noise
     */
    thresholds(pass, noise) {
        const {before, after} = pass;
        const {metric, facts} = this;
        if (!facts.isTime)
            return {thresholds: METRICS_THRESHOLDS[facts.name], isSingle: false};
        const rose = after.value(metric) > before.value(metric);
        const [lower, higher] = rose ? [before, after] : [after, before];
        const [low, high] = [lower.value(metric), higher.value(metric)];
        const samples = columnOf(metric, 'largestSample');
        if (!metricsReach(METRICS_THRESHOLDS.sampledTime.listed, low, high))
            return null;
        if (lower.number(samples) && higher.number(samples))
            return lower.number(samples) < high ? {thresholds: METRICS_THRESHOLDS.sampledTime, isSingle: false} : null;
        if (this.isTooShort(pass))
            return null;
        const thresholds = METRICS_THRESHOLDS[facts.name] || METRICS_THRESHOLDS.oneTime;
        const standsOut = metricsReach(thresholds.regression, low, high) ||
            (metricsReach(thresholds.listed, low, high) && Math.log(high / low) > (rose ? noise.rise : noise.fall));
        return standsOut ? {thresholds, isSingle: true} : null;
    }

    /**
     * @param {Thresholds} thresholds
     * @param {Pass} pass
     */
    regresses({regression: [factor, amount], toolAmount}, {before, after}) {
        const overTime = before.run !== after.run && before.track === after.track;
        const least = toolAmount && !this.facts.followsCode ? toolAmount : amount;
        return overTime && metricsReach([factor, least], before.value(this.metric), after.value(this.metric));
    }

    /** The passes that are listed, and whether each is a regression. */
    async listed() {
        const noise = this.noise();
        const found = [];
        for (const pass of this.measured) {
            const values = [pass.before.value(this.metric), pass.after.value(this.metric)];
            const rule = values[0] !== values[1] && !this.didSameWork(pass) && this.thresholds(pass, noise);
            if (rule && metricsReach(rule.thresholds.listed, Math.min(...values), Math.max(...values)) &&
                !(rule.isSingle && await this.historyExplains(pass)))
                found.push({pass, regression: this.regresses(rule.thresholds, pass)});
        }
        return found;
    }
}
