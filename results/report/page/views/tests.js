// The list of tests, with its search box and filters: each one's latest results, or those of one run.
'use strict';

const TESTS_SIGN_COLUMNS = 32;

/**
 * @param {string} test
 * @param {Result | undefined} result
 */
function testsSign(test, result) {
    if (!result)
        return html('span', 'sign');
    const {track, run, verdict} = result;
    const {name, sign, tone} = markOf(verdict, run);
    const title = `${track.label}: ${name} in run ${run.id}`;
    return html('a', {class: `sign ${tone}`, href: routeToTest(test, track, run), title, tabindex: -1}, sign);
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
        cell: (/** @type {Row} */ {test, results}) => html('td', '', html('div', 'signs', tracks
            .map(track => results.find(result => result.track === track)).filter(result => fit || result)
            .map(result => testsSign(test, result)))),
    };
}

/**
 * @param {Result} result
 * @param {Notes} notes
 * @param {boolean} several configurations are shown, so this one is named
 */
function testsRemark(result, {differences, flakes, finding, isNew}, several) {
    const amounts = differences.map(({metric, before, after}) => metric !== undefined && before && after ?
        [markLevels(metric, before, after), ' ', markRatio(after / before)] : null);
    const parts = markDotted(markReason(result), finding && failuresOrigin({...finding, track: result.track}),
        flakes > 0 && `flaked ${formatPlural(flakes, 'time')}`, ...amounts);
    return parts.length > 0 &&
        html('div', 'dim brief', isNew && html('b', 'tag', 'new'), several && `${result.track.label}: `, parts);
}

/**
 * With one configuration the columns are its metrics; with more, a sign for each.
 * @param {Row[]} rows
 * @param {Track[]} tracks
 * @param {NoteFinder} notesOf
 * @param {URLSearchParams} parameters
 */
function testsTable(rows, tracks, notesOf, parameters) {
    const found = searchFilter(rows, tracks, notesOf, parameters);
    const count = html('p', {class: 'note', role: 'status'},
        `${formatCount(found.length)} of ${formatPlural(rows.length, 'test')}`);
    if (!found.length)
        return [count, html('p', 'empty', 'No test matches.')];
    const metrics =
        METRICS.filter(metric => tracks.length === 1 && found.some(({lead}) => lead && lead.value(metric) >= 0));
    const heading = (/** @type {string} */ title, /** @type {string} */ sort, kind = '') => {
        const sorted = sort === (parameters.get('sort') || '');
        return html('th', {'class': kind, 'aria-sort': sorted && (sort === 'name' ? 'ascending' : 'descending')},
            html('a', {'href': routeVary(parameters, {sort}), 'data-key': title}, title));
    };
    const signs = tracks.length > 1 &&
        testsSignColumn(tracks.filter(track => found.some(({row}) => row.results.some(each => each.track === track))));
    const headings = [
        heading('Result', ''), heading('Test', 'name'), signs && signs.heading,
        ...metrics.map(metric => heading(formatMetricTitle(metric), OUTLINE.metrics[metric].name, 'number')),
    ];
    const run = routeRun(parameters);
    return [count, domTable(headings, found, ({row, lead}) => html('tr', '',
        html('td', 'tight', markVerdict(lead && lead.verdict, lead ? lead.run : NEWEST_RUN)),
        html('td', 'fill', markTestLink(row.test, lead ? lead.track : undefined, run),
            lead && testsRemark(lead, notesOf(row.test, lead), tracks.length > 1)),
        signs && signs.cell(row), markMetricCells(metrics, lead))), signs && markLegend()];
}

/**
 * @param {Track[]} tracks
 * @param {URLSearchParams} parameters
 * @param {ReturnType<typeof routeControls>} controls
 */
function testsFacets(tracks, parameters, controls) {
    return SEARCH_FACETS.map(([facet, title]) => {
        const values = distinct(tracks.map(track => track[facet])).sort();
        return (values.length > 1 || parameters.get(facet)) &&
            controls.select(facet, title, [['', `Any ${title}`], ...values.map(value => [value, value])]);
    });
}

/**
 * @param {Track} track
 * @param {URLSearchParams} parameters
 */
function testsHasFacets(track, parameters) {
    return SEARCH_FACETS.every(([facet]) => track[facet] === (parameters.get(facet) || track[facet]));
}

/** @type {View} */
const testsView = async parameters => {
    const [only, run] = [routeTrack(parameters), routeRun(parameters)];
    const show = parameters.get('show') || '';
    if (!searchShows(!run).has(show))
        throw new Error(`The list of tests cannot show '${show}'. Compare has every kind of difference.`);
    const states = run ? [] : await Promise.all((only ? [only] : TRACKS).map(trackState));
    const places = run ? placesOfRun(run).filter(({track}) => !only || track === only) :
        states.flatMap(({track, standing}) => standing.positions.map(position => ({track, position})));
    const tracks = distinct((run ? places : states).map(({track}) => track));
    const rows = await searchRows(places, !run && !only);
    const notesOf = searchNotes(states);
    const list = html('div');
    const draw = () =>
        domReplace(list,
            testsTable(rows, tracks.filter(track => testsHasFacets(track, parameters)), notesOf, parameters));
    const controls = routeControls(parameters, draw);
    draw();
    return {
        title: 'Tests',
        content: [
            domHeading('Tests', run ? markRunLink(run) : 'Each test’s latest result',
                only ? markTrackLink(only) : 'all configurations',
                (only || run) && html('a', {href: routeLink('tests')}, 'Show all')),
            run && runProblems(run).map(problem => markAlert(`Run ${run.id} is broken: ${problem}`)),
            html('section', 'card',
                html('div', 'filters', controls.search('Words in a name or a reason; -word leaves out'),
                    controls.select('show', 'Result', [...searchShows(!run)].map(([value, {title}]) => [value, title])),
                    testsFacets(tracks, parameters, controls)),
                list),
        ],
    };
};
