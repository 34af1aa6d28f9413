// Architectures by opt sets: the newest run of every configuration.
'use strict';

const GRID_RECENT_RUNS = 14;

/**
 * A bar for each recent run, tall where something failed.
 * @param {Track} track
 */
function gridRecent(track) {
    const first = Math.max(0, track.runs.length - GRID_RECENT_RUNS);
    return html('span', {'class': 'recent', 'aria-hidden': true}, track.tallies.slice(first).map((tally, offset) => {
        const run = trackRun(track, first + offset);
        const failures = tallyFailures(tally, run);
        const whole = trackFinished(track, first + offset) && tallyRate(tally).tried;
        return html('i', {
            class: failures ? 'bad' : whole ? 'good' : 'warning',
            title: `${formatRun(run)}: ${formatPlural(failures, 'failure')}${whole ? '' : ', incomplete'}`,
        });
    }));
}

/** @param {Track} track */
function gridHeadline(track) {
    const tally = trackTally(track);
    const failures = tallyFailures(tally, track.last);
    if (failures)
        return `${formatCount(failures)} failing`;
    if (trackCaveat(track))
        return tallyRate(tally).tried ? 'Partly run' : 'Nothing ran';
    return trackSeverity(track) ? 'Warnings' : 'OK';
}

/** @param {Track} track */
function gridCell(track) {
    const severity = trackSeverity(track);
    const {passed, tried, rate} = tallyRate(trackTally(track));
    const [broken, fixed, lost] = [NEWS_BROKEN, NEWS_FIXED, NEWS_LOST].map(kind => trackCount(track, kind));
    const behind = OUTLINE.runs.slice(track.runs[track.runs.length - 1] + 1).some(run => run.machine === track.machine);
    const remarks = [
        broken && `${formatCount(broken)} new`, fixed && `${formatCount(fixed)} fixed`,
        lost && `${formatCount(lost)} lost`,
        trackCaveat(track), behind && `run ${track.last.id}`,
    ].filter(Boolean).join(', ');
    const title = `${track.label}: ${track.newest.problem || `${formatCount(passed)} of ${formatCount(tried)} pass`}`;
    return html('a', {class: `cell stop ${MARK_SEVERITIES[severity].tone}`, href: routeToTrack(track), title},
        html('b', '', markSeverity(severity), gridHeadline(track)),
        html('span', 'detail', rate !== null && html('span', '', `${formatRate(rate)} pass`), html('em', '', remarks)),
        gridRecent(track));
}

/**
 * @param {Track[]} tracks of one suite and machine
 */
function gridTable(tracks) {
    const optsets = distinct(tracks.map(track => track.optset)).sort();
    const rows = [...groupBy(tracks, track => `${track.arch}\n${track.variant}`)]
        .sort(([a], [b]) => a.localeCompare(b));
    return html('div', 'scroll', html('table', 'grid',
        html('caption', '', tracks[0].suite, SEVERAL_MACHINES && html('span', 'dim', ` on ${tracks[0].machine}`)),
        html('thead', '', html('tr', '', html('td'), optsets.map(optset => html('th', {scope: 'col'}, optset)))),
        html('tbody', '', rows.map(([, row]) => html('tr', '',
            html('th', {scope: 'row'}, row[0].arch, html('small', '', row[0].variant)),
            optsets.map(optset => {
                const cells = row.filter(track => track.optset === optset).map(gridCell);
                return html('td', '', cells.length ? cells : html('span', {class: 'cell none', title: 'Not run'}));
            }))))));
}

/** @param {Track[]} tracks */
function gridTables(tracks) {
    return [...groupBy(tracks, track => `${track.machine}\n${track.suite}`).values()].map(gridTable);
}
