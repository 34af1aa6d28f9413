// The small signs for verdicts and changes. Each has a shape or a word, so none depends on its colour.
'use strict';

/** @type {Record<string, string>} */
const MARK_VERDICTS = {
    PASS: '✓', FAIL: '✕', XFAIL: '○', XPASS: '↑', FLAKY: '≈', TIMEOUT: 'T', UNSUPPORTED: '–', ERROR: '!',
};
const MARK_SEVERITIES = [
    {tone: 'good', sign: '✓'}, {tone: 'warning', sign: '≈'}, {tone: 'bad', sign: '✕'}, {tone: 'bad', sign: '!'},
];

/**
 * @param {number} verdict
 * @param {Run} run
 */
function markOf(verdict, run) {
    const {name, passed} = OUTLINE.verdicts[verdict];
    const severity = verdictSeverity(verdict, run);
    return {name, sign: MARK_VERDICTS[name] || '?', tone: severity || passed ? MARK_SEVERITIES[severity]
        .tone : 'quiet'};
}

/**
 * @param {number} verdict
 * @param {Run} run
 * @param {string} count
 */
function markVerdict(verdict, run, count = '') {
    const {name, sign, tone} = markOf(verdict, run);
    return html('span', `pill ${tone}`, html('span', {'aria-hidden': true}, sign), count && ` ${count}`, ` ${name}`);
}

/**
 * @param {number[]} tally
 * @param {Run} run
 * @param {Track} [track] makes each a link to its tests
 */
function markTally(tally, run, track) {
    return html('span', 'pills', tally.map((count, verdict) => {
        const pill = count > 0 && markVerdict(verdict, run, formatCount(count));
        const show = OUTLINE.verdicts[verdict].name;
        return pill && track ? html('a', {href: routeLink('tests', {config: track.key, show})}, pill) : pill;
    }));
}

/** @param {{track: Track, result: NewestResult | null}} newest */
function markNewest({track, result}) {
    return result ? markVerdict(result[1], track.last) : html('span', 'pill quiet', 'not run');
}

/**
 * @param {number[]} metrics
 * @param {NewestResult | null} result
 */
function markMetricCells(metrics, result) {
    return metrics.map(metric => html('td', 'number', formatMetric(metric, result && result[4][metric])));
}

/** @param {number} severity */
function markSeverity(severity) {
    const {tone, sign} = MARK_SEVERITIES[severity];
    return html('span', {'class': `disc ${tone}`, 'aria-hidden': true}, sign);
}

/**
 * Every metric is better when lower.
 * @param {number} ratio
 */
function markRatio(ratio) {
    return html('span', `ratio ${ratio > 1 ? 'bad' : 'good'}`, `${ratio > 1 ? '▲' : '▼'} ${formatRatio(ratio)}`);
}

/**
 * @param {number} metric
 * @param {number} before
 * @param {number} after
 */
function markLevels(metric, before, after) {
    return `${formatMetric(metric, before)} → ${formatMetric(metric, after)}`;
}

/**
 * A test's name, with its folder played down.
 * @param {string} test
 */
function markName(test) {
    const cut = test.lastIndexOf('/') + 1;
    return html('bdi', 'name', html('span', 'folder', test.slice(0, cut)), html('wbr'), test.slice(cut));
}

/**
 * A link that j and k stop at.
 * @param {string} test
 * @param {Track} [track]
 */
function markTestLink(test, track) {
    return html('a', {href: routeToTest(test, track), class: 'stop'}, markName(test));
}

/** @param {NewestResult} result */
function markReason([, , phase, reason]) {
    return [phase, reason].filter(Boolean).join(': ');
}

function markLegend() {
    return html('p', 'legend',
        Object.entries(MARK_VERDICTS).map(([name, sign]) => html('span', '', html('b', '', sign), name)));
}
