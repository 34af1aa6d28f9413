// The first page: is it green, what changed, and how did it get here?
'use strict';

const OVERVIEW_RECENT_RUNS = 14;

/** @param {TrackState[]} states */
function overviewHeadline(states) {
    const failures = sum(states.map(({standing}) => standing.failures));
    const broken = sum(states.map(state => state.broken));
    const lost = sum(states.map(state => state.lost));
    const partial = states.filter(({caveat}) => caveat).length;
    const severity = NEWEST_RUN.problem ? SEVERITY.error :
        Math.max(lost || !states.length ? SEVERITY.warning : SEVERITY.good, ...states.map(state => state.severity));
    const parts = present([
        NEWEST_RUN.problem && 'The newest run did not start',
        failures > 0 && formatPlural(failures, broken === failures ? 'new failure' : 'failure'),
        broken > 0 && broken !== failures && `${formatCount(broken)} new`,
        lost > 0 && `${formatPlural(lost, 'result')} lost`,
        partial > 0 && `${formatPlural(partial, 'configuration')} not fully run`,
    ]);
    return {severity, text: parts.join(', ') || (severity ? 'No failures, but warnings' : 'All as expected')};
}

/**
 * One suite and architecture at a time, so that each line is an opt set.
 * @param {TrackState[]} states
 * @param {URLSearchParams} parameters
 */
function overviewTrends(states, parameters) {
    const nameOf = (/** @type {Track} */ {suite, arch, machine}) =>
        `${suite} ${arch}${SEVERAL_MACHINES ? ` on ${machine}` : ''}`;
    const groups = groupBy(TRACKS, nameOf);
    const worst = nameOf(highest(states, ({track, severity}) => track.current ? severity : -1).track);
    const holder = html('div');
    const draw = () => domReplace(holder, trendsCharts(groups.get(parameters.get('charts') || worst) || [],
        track => `${track.optset} ${track.variant}`.trim(), parameters));
    const controls = routeControls(parameters, draw);
    draw();
    return domCard('Over time', html('div', 'filters', groups.size > 1 &&
        controls.select('charts', 'Suite and architecture', [...groups.keys()].map(name => [name, name]), worst),
    chartSpanSelect(controls, TRACKS)), holder);
}

/** @param {Track[]} tracks */
async function overviewChanges(tracks) {
    const runs = runsOfTracks(tracks).slice(-OVERVIEW_RECENT_RUNS).map(run => OUTLINE.runs[run]);
    const changes = (await changesLoad(runs)).filter(({track}) => tracks.includes(track));
    return changesCard(`Lasting changes in the last ${formatPlural(runs.length, 'run')}`, changes,
        routeLink('changes', {config: tracks.length === 1 ? tracks[0].key : ''}));
}

/** @type {View} */
const overviewView = async parameters => {
    const states = await Promise.all(TRACKS.map(trackState));
    const current = states.filter(({track}) => track.current);
    const older = states.filter(({track}) => !track.current);
    const {severity, text} = overviewHeadline(current);
    const run = NEWEST_RUN;
    const tally = tallySum(current.map(({standing}) => standing.tally));
    return {
        title: text,
        content: [
            domHeading([markSeverity(severity), text], html('a', {href: routeToRun(run)}, `Run ${run.id}`),
                ...markRunFacts(run)),
            run.problem && markAlert(formatCapital(run.problem)),
            gridProblems(current.map(({track}) => trackLastPlace(track))),
            html('div', 'columns',
                domCard('Configurations', markTally(tally, run, {}), gridTables(current), older.length > 0 &&
                    html('details', '', html('summary', '',
                        `${formatPlural(older.length, 'configuration')} not run in the ${CURRENT_DAYS} days before`),
                    gridTables(older))),
                html('div', '', await newsCards(current, 4)),
                html('div', '', await failuresStanding(current), await overviewChanges(current.map(({track}) => track)),
                    states.length > 0 && overviewTrends(states, parameters))),
        ],
    };
};
