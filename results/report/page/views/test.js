// One test: its history in every configuration, and in one of them any run's log, and its charts.
'use strict';

/** A longer table of configurations goes last, or it would hide the log. */
const TEST_MOST_ROWS_ON_TOP = 6;

/**
 * @typedef {object} TestHistory
 * @property {Track} track
 * @property {(Result | null)[]} series
 * @property {Result} latest
 * @property {Triage | null} triage of that
 */

/**
 * @param {string} title
 * @param {Content} content
 * @param {Content} aside
 */
function testBlock(title, content, aside = null) {
    const block = html('pre', {'tabindex': 0, 'aria-label': title}, content);
    const heading = html('span', '', title, aside && html('span', 'dim', aside));
    return [html('h3', 'entry', heading, domCopyButton(block)), block];
}

/**
 * @param {string} test
 * @param {Result} result
 */
function testTriage(test, {track, position, verdict, phase}) {
    return triageFind({track, position, test, verdict, phase});
}

/**
 * @param {string} test
 * @param {Result} result
 */
async function testDetails(test, result) {
    const {track, run, verdict} = result;
    const [details, triage] =
        await Promise.all([dataDetails(result, test, verdict), testTriage(test, result)]);
    const {notes, log, commands} = details || {};
    const logText = log && log[0] ? log.map(part =>
        typeof part === 'string' ? part : html('mark', '', `\n[${formatCount(part)} bytes left out]\n`)) : null;
    const figures = METRICS.filter(metric => result.value(metric) >= 0).map(metric =>
        html('div', '', html('dt', '', formatMetricTitle(metric)),
            html('dd', '', formatMetric(metric, result.value(metric)))));
    return [
        markReason(result) && html('p', verdictSeverity(verdict, run) ? 'alert' : 'wrap', markReason(result)),
        figures.length > 0 && html('dl', 'figures', figures),
        result.number(COLUMN.reused) > 0 && html('p', 'note', 'This verdict came from the cache.'),
        triage && testBlock('Triage', triage.text, [' of ', markRunLink(trackRun(track, triage.position))]),
        notes && testBlock('Notes', notes), logText && testBlock('Log', logText),
        commands && testBlock('To reproduce, in an empty directory', commands),
        html('p', 'note', details ? !logText && 'Nothing was logged. ' : 'The report has no log of this result. ',
            'In a terminal: ',
            html('code', '', `tcrun show ${run.id} ${test[0] === '-' ? '-- ' : ''}${formatShellWord(test)}`)),
    ];
}

/**
 * One result, with a list of the others to choose from.
 * @param {string} test
 * @param {TestHistory} history
 * @param {Run} run
 */
async function testResultCard(test, {track, series}, run) {
    const results = present(series).reverse();
    const result = results.find(each => each.run === run);
    const choices =
        results.map(each => [String(each.run.id), `${formatRun(each.run)}: ${markOf(each.verdict, each.run).name}`]);
    const select = domSelect('Run', result ? choices : [[String(run.id), formatRun(run)], ...choices], String(run.id),
        id => location.hash = routeToTest(test, track, runFind(id)));
    const verdict = markVerdict(result ? result.verdict : null, run);
    return domCard([verdict, ' ', markTrackLink(track), ' in ', markRunLink(run)], select,
        result ? await testDetails(test, result) :
            markAlert(`Run ${run.id} has no result for this test in this configuration.`));
}

/**
 * @param {string} test
 * @param {TestHistory} history
 * @param {Change[]} changes
 * @param {URLSearchParams} parameters
 */
function testCharts(test, {track, series}, changes, parameters) {
    const noteAt = (/** @type {number} */ position) => {
        const [previous, result] = [series[position - 1], /** @type {Result} */ (series[position])];
        const hasCode = previous && previous.number(COLUMN.code) >= 0 && result.number(COLUMN.code) >= 0;
        return OUTLINE.verdicts[result.verdict].name +
            (!hasCode ? '' : result.hasCodeOf(previous) ? ', same code' : ', new code');
    };
    const figures = OUTLINE.metrics.map(({name}, metric) => {
        // What the cache remembers was measured by an earlier run.
        const values =
            series.map(result => result && !(result.timing(metric) & TIMING_REUSED) ? result.value(metric) : NaN);
        const points = chartPoints(track, values, noteAt);
        const marks = chartMarks(changes.filter(change => change.metric === metric));
        const [least, share] = name === 'text_bytes' ? [4, 0.01] : [40, 0.1];
        return {
            title: formatMetricTitle(metric),
            runs: chartRuns([track], parameters),
            lines: [{label: track.label, points, marks}],
            format: (/** @type {number} */ value) => formatMetric(metric, value),
            leastSpan: Math.max(least, (points.length && points[0].value) * share),
            link: (/** @type {Run} */ run) => routeVary(parameters, {config: track.key, run: run.id}),
        };
    });
    return figures.some(({lines}) => lines[0].points.length) ? [chartFigures(figures), chartLegend([])] :
        html('p', 'empty', 'These runs have no times or sizes.');
}

/**
 * The latest verdict in each configuration, and the way there.
 * @param {string} test
 * @param {TestHistory[]} histories
 * @param {TestHistory} chosen
 */
function testTable(test, histories, chosen) {
    const axis = runsOfTracks(histories.map(({track}) => track));
    const ends =
        distinct([axis[0], axis[axis.length - 1]]).map(run => html('span', '', formatRevision(OUTLINE.runs[run])));
    const metrics = METRICS.filter(metric => histories.some(({latest}) => latest.value(metric) >= 0));
    const headings = [
        'Configuration', 'Latest', html('th', '', html('div', 'entry', ends)),
        ...metrics.map(metric => html('th', 'number', formatMetricTitle(metric))),
    ];
    return domTable(headings, histories, history => {
        const {track, series, latest, triage} = history;
        const key = histories.length <= TEST_MOST_ROWS_ON_TOP && track.key;
        const link = {'href': routeToTest(test, track), 'class': 'stop', 'data-key': key};
        return html('tr', history === chosen ? 'chosen' : '',
            html('td', 'tight', html('a', {...link, 'aria-current': history === chosen}, track.label)),
            html('td', 'tight', markVerdict(latest.verdict, latest.run), html('span', 'dim', ` run ${latest.run.id}`)),
            html('td', 'fill', bandsBand(test, series, axis), markTriage(triage)),
            markMetricCells(metrics, latest));
    });
}

/**
 * The same in short.
 * @param {string} test
 * @param {TestHistory[]} histories
 * @param {TestHistory} chosen
 */
function testChooser(test, histories, chosen) {
    return html('p', 'summary chooser', histories.map(({track, latest}) => {
        const {name, sign, tone} = markOf(latest.verdict, latest.run);
        return html('a', {
            'href': routeToTest(test, track), 'class': tone, 'title': `${name} in run ${latest.run.id}`,
            'data-key': track.key, 'aria-current': track === chosen.track,
        }, `${sign} ${track.label}`);
    }));
}

/**
 * @param {string} test
 * @returns {Promise<TestHistory[]>}
 */
async function testHistories(test) {
    const id = await nameFind(test);
    return id < 0 ? [] : present(await Promise.all(TRACKS.map(async track => {
        const series = await seriesLoad(track, id);
        const latest = present(series).pop();
        return latest && {track, series, latest, triage: await testTriage(test, latest)};
    })));
}

/** @type {View} */
const testView = async parameters => {
    const test = parameters.get('name') || '';
    const [wanted, run] = [parameters.get('config'), routeRun(parameters)];
    const [histories, allChanges] = await Promise.all([testHistories(test), changesLoad(OUTLINE.runs)]);
    if (!histories.length)
        throw new Error(`This report has no test ${test}.`);
    const chosen = histories.find(({track}) => track.key === wanted) || highest(histories, ({series, latest}) => {
        const result = run ? series.find(each => each && each.run === run) : latest;
        return result ? verdictSeverity(result.verdict, result.run) : -1;
    });
    const changes = allChanges.filter(change => change.test === test && change.track === chosen.track)
        .sort((a, b) => b.position - a.position);
    const charts = html('div');
    const draw = () => domReplace(charts, testCharts(test, chosen, changes, parameters));
    draw();
    const table = html('section', 'card', testTable(test, histories, chosen), markLegend());
    const isOnTop = histories.length <= TEST_MOST_ROWS_ON_TOP;
    return {
        title: test,
        content: [
            domHeading(markName(test), distinct(histories.map(history => history.track.suite)).join(', '),
                formatPlural(histories.length, 'configuration')),
            wanted && wanted !== chosen.track.key && markAlert(`This report has no result of this test in ${wanted}.`),
            isOnTop ? table : testChooser(test, histories, chosen),
            await testResultCard(test, chosen, run || chosen.latest.run),
            domCard(`Over time in ${chosen.track.label}`,
                chartSpanSelect(routeControls(parameters, draw), [chosen.track]),
                charts, html('h3', '', 'Verdicts'), bandsList(test, chosen.series),
                changes.length > 0 && [html('h3', '', 'Lasting changes'), domTable([], changes, changesRow, 5)]),
            !isOnTop && table,
        ],
    };
};
