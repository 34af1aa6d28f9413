// The list of runs, newest first.
'use strict';

const RUNS_PAGE_SIZE = 100;

/**
 * @param {Run} run
 * @param {number[]} tally
 */
function runsRow(run, tally) {
    const missing = run.planned > run.recorded && `${formatCount(run.planned - run.recorded)} not run`;
    const tags = [
        run.status !== 'complete' && run.status, missing, run.shard && 'one shard', run.selection && 'filtered',
        run.imported && 'imported', run.pinned && 'pinned',
    ];
    return html('tr', '',
        html('td', 'tight',
            html('a', {href: routeLink('changes', {run: String(run.id)}), class: 'stop'}, `Run ${run.id}`)),
        html('td', {class: 'tight', title: run.revision}, html('code', '', run.revision ? formatRevision(run) : '–')),
        html('td', 'tight', formatStarted(run)), html('td', 'tight', run.machine),
        html('td', 'fill', markTally(tally, run),
            html('div', {class: 'dim clip', title: run.command}, tags.map(tag => tag && html('b', 'tag', tag)),
                run.command)),
        html('td', 'number', formatDuration(run.seconds)));
}

/** @type {View} */
const runsView = async () => {
    const steps =
        groupBy(TRACKS.flatMap(track => track.runs.map((run, position) => ({run, tally: track.tallies[position]}))),
            step => step.run);
    const table = domTable(['Run', 'Revision', 'Started', 'Machine', 'Results', html('th', 'number', 'Took')], null);
    const more = domPaged([...OUTLINE.runs.keys()].reverse(), RUNS_PAGE_SIZE, table.getElementsByTagName('tbody')[0],
        run => runsRow(OUTLINE.runs[run], tallySum((steps.get(run) || []).map(step => step.tally))));
    return {
        title: 'Runs',
        content: [domHeading('Runs', formatPlural(OUTLINE.runs.length, 'run')), html('section', 'card', table, more)],
    };
};
