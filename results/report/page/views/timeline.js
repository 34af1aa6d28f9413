// Run by run: broken runs, failures that began and still stand, and the changes of level that `tcrun trend` found.
'use strict';

const TIMELINE_RUNS_PER_PAGE = 10;
const TIMELINE_ROWS_PER_PAGE = 8;
const TIMELINE_DIRECTIONS = [['', 'Worse or better'], [KIND.worse, 'Worse only'], [KIND.better, 'Better only']];
const TIMELINE_SIZES = [['', 'Any size'], ...[1, 2, 5, 10, 50].map(size => [String(size), `${size}% or more`])];

/** @typedef {StandingFinding & Place} Breakage its position is where it began */

/** @returns {Promise<Breakage[]>} */
async function timelineBreakages() {
    return (await Promise.all(TRACKS.map(async track => (await dataStanding(track)).findings
        .flatMap(finding => finding.since === undefined ? [] : {...finding, track, position: finding.since})))).flat();
}

/** @param {Breakage} breakage */
function timelineBreakageRow(breakage) {
    const {test, track} = breakage;
    return html('tr', '', html('td', 'tight', html('span', 'ratio bad', '✕ fails')),
        html('td', 'fill', markTestLink(test, track), html('div', 'dim brief', markReason(breakage))),
        html('td', 'tight', track.label), html('td', 'tight dim', failuresOrigin(breakage)));
}

/**
 * @param {URLSearchParams} parameters
 * @returns {(item: Change | Breakage) => boolean}
 */
function timelineFilter(parameters) {
    const [what, direction, config] = ['what', 'direction', 'config'].map(name => parameters.get(name));
    const least = Number(parameters.get('least')) / 100 || 0;
    const matches = wordMatcher(parameters.get('q'));
    const tracks =
        new Set(TRACKS.filter(track => (!config || track.key === config) && testsHasFacets(track, parameters)));
    return item => {
        const isChange = 'metric' in item;
        const ratio = isChange ? item.after / item.before : Infinity;
        const kinds = isChange ? [OUTLINE.metrics[item.metric].name, item.test === null && 'means'] : ['failures'];
        return tracks.has(item.track) && (!what || kinds.includes(what)) && Math.abs(ratio - 1) >= least &&
            (!direction || direction === (ratio > 1 ? KIND.worse : KIND.better)) &&
            matches(() => `${item.test || 'geometric mean'} ${item.track.label} ${isChange ? '' : markReason(item)}`);
    };
}

/**
 * @param {Run} run
 * @param {(Change | Breakage)[]} items
 */
function timelineCard(run, items) {
    return domCard(markRunLink(run),
        markDotted(items.length > 0 && formatPlural(items.length, 'change'), formatStarted(run)),
        runProblems(run).map(problem => markAlert(html('b', '', 'This run is broken: '), problem)),
        items.length > 0 && domTable([], items,
            item => 'metric' in item ? changesRow(item) : timelineBreakageRow(item), TIMELINE_ROWS_PER_PAGE));
}

/**
 * @param {(Change | Breakage)[]} items
 * @param {Run | undefined} only
 * @param {URLSearchParams} parameters
 */
function timelineCards(items, only, parameters) {
    const found = items.filter(timelineFilter(parameters));
    const isFiltered = [...parameters].some(([name, value]) => value && name !== 'run');
    const byRun = groupBy(found, placeRun);
    const runs = (only ? [only] : OUTLINE.runs)
        .filter(run => byRun.has(run) || ((only || !isFiltered) && runProblems(run).length)).reverse();
    const cards = html('div');
    const more = domPaged(runs, TIMELINE_RUNS_PER_PAGE, cards, run => timelineCard(run, byRun.get(run) || []));
    const none = items.length ? 'No change matches.' :
        `No lasting change was found${only ? ` in run ${only.id}` : ''}.`;
    return [
        html('p', {class: 'note count', role: 'status'},
            `${formatCount(found.length)} of ${formatPlural(items.length, 'change')}`),
        cards, more, !runs.length && html('p', 'card empty', none),
    ];
}

/** @type {View} */
const timelineView = async parameters => {
    const [only, track] = [routeRun(parameters), routeTrack(parameters)];
    const [breakages, changes] = await Promise.all([timelineBreakages(), changesLoad(only ? [only] : OUTLINE.runs)]);
    const items = [...breakages.filter(breakage => !only || placeRun(breakage) === only), ...changes];
    const holder = html('div');
    const draw = () => domReplace(holder, timelineCards(items, only, parameters));
    const controls = routeControls(parameters, draw);
    const kinds = [
        ['', 'Any kind'], ['failures', 'Failures'], ['means', 'Geometric means'],
        ...distinct(changes.map(({metric}) => metric)).sort()
            .map(metric => [OUTLINE.metrics[metric].name, formatMetricTitle(metric)]),
    ];
    draw();
    return {
        title: 'Changes',
        content: [
            domHeading('Changes', 'Where today’s failures began, and where a time or a size moved to a new level',
                only && markRunLink(only), track && markTrackLink(track),
                (only || track) && html('a', {href: routeLink('changes')}, 'Show all')),
            html('div', 'filters bare', controls.search('Words in a name, a reason or a configuration'),
                controls.select('what', 'Kind', kinds), controls.select('direction', 'Direction', TIMELINE_DIRECTIONS),
                controls.select('least', 'Size', TIMELINE_SIZES), !track && testsFacets(TRACKS, parameters, controls)),
            holder, OUTLINE.olderChanges > 0 &&
                html('p', 'note', `${formatPlural(OUTLINE.olderChanges, 'older change')} did not fit.`),
        ],
    };
};
