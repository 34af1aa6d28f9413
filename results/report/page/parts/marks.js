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
    const tone = severity || passed ? MARK_SEVERITIES[severity].tone : 'quiet';
    return {name, sign: MARK_VERDICTS[name] || '?', tone};
}

/**
 * @param {number | null} verdict
 * @param {Run} run
 * @param {string} count
 */
function markVerdict(verdict, run, count = '') {
    if (verdict === null)
        return html('span', 'pill quiet', 'not run');
    const {name, sign, tone} = markOf(verdict, run);
    return html('span', `pill ${tone}`, html('span', {'aria-hidden': true}, sign), count && ` ${count}`, ` ${name}`);
}

/**
 * @param {number[]} tally
 * @param {Run} run
 * @param {Record<string, string | number>} [tests] makes each a link to its tests, with these values
 */
function markTally(tally, run, tests) {
    return html('span', 'pills', tally.map((count, verdict) => {
        const pill = count > 0 && markVerdict(verdict, run, formatCount(count));
        const show = OUTLINE.verdicts[verdict].name;
        return pill && tests ? html('a', {href: routeLink('tests', {...tests, show})}, pill) : pill;
    }));
}

/**
 * @param {number[]} metrics
 * @param {Result | null | undefined} result
 */
function markMetricCells(metrics, result) {
    return metrics.map(metric => html('td', 'number', formatMetric(metric, result ? result.value(metric) : NaN)));
}

/** @param {{tone: string, sign: string}} look */
function markDisc({tone, sign}) {
    return html('span', {'class': `disc ${tone}`, 'aria-hidden': true}, sign);
}

/** @param {number} severity */
function markSeverity(severity) {
    return markDisc(MARK_SEVERITIES[severity]);
}

/** @param {Content[]} content */
function markAlert(...content) {
    return html('p', {class: 'alert', role: 'alert'}, content);
}

/**
 * Every metric is better when lower.
 * @param {number} ratio
 */
function markRatio(ratio) {
    const [tone, sign] = ratio > 1 ? ['bad', '▲ '] : ratio < 1 ? ['good', '▼ '] : ['quiet', ''];
    return html('span', `ratio ${tone}`, sign + formatRatio(ratio));
}

/**
 * @param {number} metric
 * @param {number} before
 * @param {number} after
 */
function markLevels(metric, before, after) {
    const levels = `${formatMetric(metric, before)} → ${formatMetric(metric, after)}`;
    return html('span', 'levels', `${OUTLINE.metrics[metric].title} ${levels}`);
}

/**
 * A test's name, with its folder played down. A check's pattern may hold slashes of its own.
 * @param {string} test
 */
function markName(test) {
    const cut = test.split(' ')[0].lastIndexOf('/') + 1;
    return html('bdi', 'name', html('span', 'folder', test.slice(0, cut)), html('wbr'), test.slice(cut));
}

/**
 * A link that j and k stop at.
 * @param {string} test
 * @param {Track} [track]
 * @param {Run} [run]
 */
function markTestLink(test, track, run) {
    return html('a', {href: routeToTest(test, track, run), class: 'stop'}, markName(test));
}

/** @param {Track} track */
function markTrackLink(track) {
    return html('a', {href: routeToTrack(track)}, track.label);
}

/** @param {Run} run */
function markRunLink(run) {
    return html('a', {href: routeToRun(run)}, formatRun(run));
}

/**
 * The revisions in which something changed; a link, if the config says where to.
 * @param {Run} from
 * @param {Run} to
 */
function markRange(from, to) {
    const href = routeToRange(from, to);
    const text = distinct([from, to].map(formatRevision)).join('..');
    return href ? html('a', {href, class: 'range', rel: 'noreferrer', title: 'The revisions in this range'}, text) :
        html('span', 'range', text);
}

/** @param {Change} change */
function markChangeRange(change) {
    return markRange(trackRun(change.track, change.previous), placeRun(change));
}

/** @param {{phase?: number, reason?: string | null}} result */
function markReason({phase, reason}) {
    return present([OUTLINE.phases[phase || 0], reason]).join(': ');
}

/**
 * Those that are there, with dots between.
 * @param {Content[]} parts
 */
function markDotted(...parts) {
    return parts.filter(Boolean).map((part, index) => [index > 0 && ' · ', part]);
}

/** @param {Run} run */
function markRunFacts(run) {
    return [
        run.revision && html('code', '', run.revision), run.machine, formatStarted(run), run.imported && 'imported',
        run.status !== 'complete' && run.status,
    ];
}

/** @param {Triage | null} triage */
function markTriage(triage) {
    return triage && html('div', 'triage', html('b', 'tag', 'triage'), triage.text.split('\n')[0]);
}

function markLegend() {
    return html('p', 'legend',
        Object.entries(MARK_VERDICTS).map(([name, sign]) => html('span', '', html('b', '', sign), name)));
}
