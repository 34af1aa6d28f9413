// The list of tests, with its search box and filters.
'use strict';

const TESTS_PAGE_SIZE = 100;
const TESTS_SIGN_COLUMNS = 32;

/**
 * @param {string} test
 * @param {Entry | undefined} entry
 */
function testsSign(test, entry) {
    if (!entry)
        return html('span', 'sign');
    const {track, result} = entry;
    const {name, sign, tone} = result ? markOf(result[1], track.last) : {name: 'not run', sign: '·', tone: 'quiet'};
    const title = `${track.label}: ${name}`;
    return html('a', {class: `sign ${tone}`, href: routeToTest(test, track), title, tabindex: -1}, sign);
}

/**
 * A column for each configuration, while they fit; else only the signs that a test has.
 * @param {Track[]} tracks
 */
function testsSignColumn(tracks) {
    const fit = tracks.length <= TESTS_SIGN_COLUMNS;
    const labels = tracks.map(({label}) => html('span', {title: label}, label));
    return {
        heading: html('th', '', fit ? html('div', 'signs upright', labels) : 'By configuration'),
        cell: (/** @type {string} */ test, /** @type {Entry[]} */ entries) => html('td', '', html('div', 'signs',
            (fit ? tracks.map(track => entries.find(entry => entry.track === track)) : entries)
                .map(entry => testsSign(test, entry)))),
    };
}

/** @param {Entry} entry */
function testsRemark({result, failingSince, kinds, flakes}) {
    return html('div', 'dim clip', kinds.includes(NEWS_BROKEN) && html('b', 'tag', 'new'), [
        result && markReason(result), failingSince && `since ${formatRevision(failingSince)}`,
        flakes && `flaked ${formatPlural(flakes, 'time')}`,
    ].filter(Boolean).join(' · '));
}

/**
 * With one configuration the columns are its metrics; with more, a sign for each.
 * @param {Row[]} rows
 * @param {Track[]} tracks
 * @param {URLSearchParams} parameters
 */
function testsTable(rows, tracks, parameters) {
    const found = searchFilter(rows, tracks, parameters);
    const count = html('p', {class: 'note', role: 'status'},
        `${formatCount(found.length)} of ${formatPlural(rows.length, 'test')}`);
    if (!found.length)
        return [count, html('p', 'empty', 'No test matches.')];
    const metrics = [...OUTLINE.metrics.keys()].filter(metric =>
        tracks.length === 1 && found.some(({lead}) => lead.result && lead.result[4][metric] !== null));
    const heading = (/** @type {string} */ title, /** @type {string} */ sort, kind = '') => {
        const sorted = sort === (parameters.get('sort') || '');
        return html('th', {'class': kind, 'aria-sort': sorted && (sort === 'name' ? 'ascending' : 'descending')},
            html('a', {href: routeLink('tests', Object.assign(Object.fromEntries(parameters), {sort}))}, title));
    };
    const present = new Set(found.flatMap(({entries}) => entries.map(entry => entry.track)));
    const signs = tracks.length > 1 && testsSignColumn(tracks.filter(track => present.has(track)));
    const table = domTable([
        heading('Result', ''), heading('Test', 'name'), ...signs ? [signs.heading] : [],
        ...metrics.map(metric => heading(formatMetricTitle(metric), OUTLINE.metrics[metric].name, 'number')),
    ], null);
    const more = domPaged(found, TESTS_PAGE_SIZE, table.getElementsByTagName('tbody')[0], ({test, entries, lead}) =>
        html('tr', '', html('td', 'tight', markNewest(lead)),
            html('td', 'fill', markTestLink(test, lead.track), testsRemark(lead)),
            signs && signs.cell(test, entries), markMetricCells(metrics, lead.result)));
    return [count, table, more, signs && markLegend()];
}

/** @type {View} */
const testsView = async parameters => {
    const only = routeTrack(parameters);
    const tracks = only ? [only] : TRACKS;
    const rows = await searchRows(tracks);
    const list = html('div');
    const draw = () => domReplace(list, testsTable(rows,
        tracks.filter(track =>
            SEARCH_FACETS.every(([facet]) => track[facet] === (parameters.get(facet) || track[facet]))),
        parameters));
    const chooser = (/** @type {string} */ name) => (/** @type {string} */ value) => {
        routeRemember(parameters, name, value);
        draw();
    };
    const box = html('input', {
        'id': 'search', 'type': 'search', 'value': parameters.get('q'), 'aria-label': 'Search', 'spellcheck': 'false',
        'placeholder': 'Words in a name or a reason; -word leaves out', 'autocomplete': 'off',
    });
    box.oninput = () => chooser('q')(box.value);
    const facets = SEARCH_FACETS.map(([facet, title]) => {
        const chosen = parameters.get(facet) || '';
        const values = distinct([...tracks.map(track => track[facet]), chosen].filter(Boolean)).sort();
        return (values.length > 1 || chosen) &&
            domSelect(title, [['', `Any ${title}`], ...values.map(value => [value, value])], chosen, chooser(facet));
    });
    const shows = [...searchShows()].map(([value, {title}]) => [value, title]);
    draw();
    return {
        title: 'Tests',
        content: [
            domHeading('Tests',
                only ? html('a', {href: routeToTrack(only)}, only.label) : 'The newest run of each configuration',
                only ? html('a', {href: routeLink('tests')}, 'Show all configurations') : null),
            html('section', 'card',
                html('div', 'filters', box, domSelect('Result', shows, parameters.get('show') || '', chooser('show')),
                    facets), list),
        ],
    };
};
