// One test: its history in every configuration, and in one of them its log, commands and charts.
'use strict';

/**
 * @param {string} title
 * @param {Content} content
 */
function testBlock(title, content) {
    const block = html('pre', {'tabindex': 0, 'aria-label': title}, content);
    const button = html('button', {type: 'button'}, 'Copy');
    // A page served over plain HTTP has no clipboard; the text is then left selected.
    button.onclick = async () => {
        try {
            await navigator.clipboard.writeText(block.textContent || '');
            button.textContent = 'Copied';
        } catch (error) {
            /** @type {Selection} */ (getSelection()).selectAllChildren(block);
            button.textContent = 'Selected';
        }
    };
    return [html('h3', 'entry', title, button), block];
}

/**
 * @param {string} test
 * @param {Run} run
 */
function testShowCommand(test, run) {
    return html('code', '', `tcrun show ${run.id} ${test[0] === '-' ? '-- ' : ''}${formatShellWord(test)}`);
}

/**
 * @param {string} test
 * @param {TestHistory} history
 */
async function testDetails(test, {track, series, result}) {
    if (!result) {
        const seen = trackRun(track, series.verdicts.map(verdict => verdict !== null).lastIndexOf(true));
        return html('p', 'note', `Not in run ${track.last.id}. For its last log: `, testShowCommand(test, seen));
    }
    const {notes, triage, log, commands} = await dataDetails(track, result);
    const logText = log && log[0] ? log.map(part =>
        typeof part === 'string' ? part : html('mark', '', `\n[${formatCount(part)} bytes left out]\n`)) : null;
    return [
        markReason(result) && html('p', verdictSeverity(result[1], track.last) ? 'alert' : 'wrap', markReason(result)),
        result[5] ? html('p', 'note', 'This verdict came from the cache.') : null,
        triage && testBlock('Triage', triage), notes && testBlock('Notes', notes), logText && testBlock('Log', logText),
        commands ? testBlock('To reproduce, in an empty directory', commands) : null,
        html('p', 'note',
            log ? !logText && 'Nothing was logged. ' : 'The report had no room for the log and commands. ',
            'In a terminal: ', testShowCommand(test, track.last)),
    ];
}

/** @param {TestHistory} history */
function testCharts({track, series}) {
    const noteAt = (/** @type {number} */ position) => {
        const {verdicts, code} = series;
        const verdict = OUTLINE.verdicts[verdicts[position] || 0].name;
        if (!position || code[position] === null || code[position - 1] === null)
            return verdict;
        return `${verdict}, ${code[position] === code[position - 1] ? 'same code' : 'new code'}`;
    };
    const figures = OUTLINE.metrics.map(({title, exact}, metric) => {
        const points = chartPoints(track, series.metrics[metric], noteAt);
        return chartFigure({
            title: formatCapital(title),
            tracks: [track],
            lines: [{label: track.label, points, marks: chartChangeMarks(track, series.changes, metric)}],
            format: value => formatMetric(metric, value),
            leastSpan: Math.max(exact ? 4 : 40, (points.length && points[0].value) * (exact ? 0.01 : 0.1)),
        });
    });
    return figures.some(Boolean) ? html('div', 'charts', figures) :
        html('p', 'empty', 'These runs have no times or sizes.');
}

/**
 * @param {string} test
 * @returns {Promise<TestHistory[]>}
 */
async function testHistories(test) {
    return (await Promise.all(TRACKS.map(async track => {
        const series = await dataSeries(track, test);
        const {results} = await dataTests(track);
        return series ? [{track, series, result: results.find(([name]) => name === test) || null}] : [];
    }))).flat();
}

/** @type {View} */
const testView = async parameters => {
    const test = parameters.get('name') || '';
    const histories = await testHistories(test);
    if (!histories.length)
        throw new Error(`This report has no test ${test}.`);
    const rank = (/** @type {TestHistory} */ {track, result}) => result ? verdictSeverity(result[1], track.last) : -1;
    const chosen = histories.find(({track}) => track.key === parameters.get('config')) ||
        histories.reduce((a, b) => rank(b) > rank(a) ? b : a);
    const {track, result} = chosen;
    const link = html('a', {href: routeToTrack(track)}, track.label);
    return {
        title: test,
        content: [
            domHeading(markName(test), distinct(histories.map(history => history.track.suite)).join(', '),
                formatPlural(histories.length, 'configuration')),
            html('section', 'card', historyTable(test, histories, chosen), markLegend()),
            domCard([result && markVerdict(result[1], track.last), ' ', link], formatRun(track.last),
                await testDetails(test, chosen)),
            domCard('Over time', track.label, historyList(chosen), testCharts(chosen)),
        ],
    };
};
