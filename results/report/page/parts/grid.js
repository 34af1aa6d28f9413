// Architectures by opt sets: how every configuration stands.
'use strict';

const GRID_RECENT_RUNS = 14;

/**
 * A bar for each recent run, tall where something failed.
 * @param {Track} track
 */
function gridRecent(track) {
    const caveats = trackCaveats(track);
    const bars = [...track.runs.keys()].slice(-GRID_RECENT_RUNS).map(position => {
        const run = trackRun(track, position);
        const failures = tallyFailures(track.tallies[position], run);
        return html('i', {
            class: failures ? 'bad' : caveats[position] ? 'warning' : 'good',
            title: present([`${formatRun(run)}: ${formatPlural(failures, 'failure')}`, caveats[position]]).join(', '),
        });
    });
    return html('span', {'class': 'recent', 'aria-hidden': true}, bars);
}

/** @param {TrackState} state */
function gridHeadline({track, standing, problem, caveat, severity}) {
    if (problem && !tallyRate(track.tallies[track.runs.length - 1]).tried)
        return 'Nothing ran';
    if (standing.failures)
        return `${formatCount(standing.failures)} failing`;
    return caveat ? 'Partly run' : severity ? 'Warnings' : 'OK';
}

/** @param {TrackState} state */
function gridCell(state) {
    const {track, standing, severity, problem, caveat, broken, fixed, lost} = state;
    const {passed, tried, rate} = tallyRate(standing.tally);
    const behind = OUTLINE.runs.slice(track.runs[track.runs.length - 1] + 1).some(run => run.machine === track.machine);
    const remarks = present([
        broken > 0 && `${formatCount(broken)} new`, fixed > 0 && `${formatCount(fixed)} fixed`,
        lost > 0 && `${formatCount(lost)} lost`, caveat, behind && `run ${track.last.id}`,
    ]).join(', ');
    const title = `${track.label}: ${problem || `${formatCount(passed)} of ${formatCount(tried)} pass`}`;
    return html('a', {class: `cell stop ${MARK_SEVERITIES[severity].tone}`, href: routeToTrack(track), title},
        html('b', '', markSeverity(severity), gridHeadline(state)),
        html('span', 'detail', rate !== null && html('span', '', `${formatRate(rate)} pass`), html('em', '', remarks)),
        gridRecent(track));
}

/** @param {TrackState[]} states of one suite and machine */
function gridTable(states) {
    const optsets = distinct(states.map(({track}) => track.optset)).sort();
    const rows = [...groupBy(states, ({track}) => `${track.arch}\n${track.variant}`)]
        .sort(([a], [b]) => a.localeCompare(b));
    const {suite, machine} = states[0].track;
    return html('div', 'scroll', html('table', 'grid',
        html('caption', '', suite, SEVERAL_MACHINES && html('span', 'dim', ` on ${machine}`)),
        html('thead', '', html('tr', '', html('td'), optsets.map(optset => html('th', {scope: 'col'}, optset)))),
        html('tbody', '', rows.map(([, row]) => html('tr', '',
            html('th', {scope: 'row'}, row[0].track.arch, html('small', '', row[0].track.variant)),
            optsets.map(optset => {
                const cells = row.filter(({track}) => track.optset === optset).map(gridCell);
                return html('td', {'data-heading': optset},
                    cells.length ? cells : html('span', {class: 'cell none', title: 'Not run'}));
            }))))));
}

/** @param {TrackState[]} states */
function gridTables(states) {
    return [...groupBy(states, ({track}) => `${track.machine}\n${track.suite}`).values()].map(gridTable);
}

/**
 * Why steps say nothing or too little: each reason once, with the configurations that have it.
 * @param {Place[]} places
 */
function gridProblems(places) {
    return [...groupBy(places.filter(placeProblem), placeProblem)].map(([problem, group]) => {
        const title = problem.endsWith(' no result') ? 'Not finished: ' : 'Could not be tried: ';
        return markAlert(html('b', '', title), problem,
            html('span', 'where', markDotted(...distinct(group.map(placeRun)).map(markRunLink),
                ...group.map(({track}) => markTrackLink(track)))));
    });
}
