// The list of runs, newest first.
'use strict';

/** @param {Run} run */
function runsTags(run) {
    return present([
        run.problem ? 'did not start' : run.status !== 'complete' && run.status,
        run.planned > run.recorded && `${formatCount(run.planned - run.recorded)} not run`, run.shard && 'one shard',
        run.selection && 'filtered', run.imported && 'imported', run.pinned && 'pinned',
    ]);
}

/** @param {Run} run */
function runsRow(run) {
    const baseline = runBaseline(run);
    return html('tr', '',
        html('td', 'tight', html('a', {href: routeToRun(run), class: 'stop'}, html('b', '', `Run ${run.id}`))),
        html('td', {class: 'tight', title: run.revision}, run.revision && html('code', '', formatRevision(run))),
        html('td', 'tight', formatStarted(run)), SEVERAL_MACHINES && html('td', 'tight', run.machine),
        html('td', 'fill', markTally(runTally(run), run), ' ', runsTags(run).map(tag => html('b', 'tag', tag)),
            runProblems(run).slice(0, 3).map(problem => html('div', 'problem brief', formatCapital(problem)))),
        html('td', 'number', formatDuration(run.seconds)),
        html('td', 'tight', baseline &&
            html('a', {href: routeLink('compare', {a: baseline.id, b: run.id})}, `Compare with ${baseline.id}`)));
}

/** @type {View} */
const runsView = async parameters => {
    const list = html('div');
    const draw = () => {
        const matches = wordMatcher(parameters.get('q'));
        const runs = OUTLINE.runs.filter(run => matches(() =>
            [run.id, run.revision, run.machine, run.started, run.command, ...runsTags(run)].join(' '))).reverse();
        domReplace(list, !runs.length ? html('p', 'empty', 'No run matches.') : domTable(
            ['Run', 'Revision', 'Started', SEVERAL_MACHINES && 'Machine', 'Results', html('th', 'number', 'Took'), ''],
            runs, runsRow, 50));
    };
    draw();
    const search = routeControls(parameters, draw).search('A revision, a date, a machine or a word of the command');
    return {
        title: 'Runs',
        content: [
            domHeading('Runs', formatPlural(OUTLINE.runs.length, 'run')),
            html('section', 'card', html('div', 'filters', search), list),
        ],
    };
};
