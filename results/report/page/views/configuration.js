// One configuration: how it stands, its tools and its charts.
'use strict';

/** @param {TrackState} state */
async function configurationMeans({track, standing}) {
    const comparison = standing.comparisons.find(({position}) => position === standing.base);
    if (!comparison || comparison.means.every(ratio => ratio === null))
        return null;
    const findChange = await changesFinder([trackRun(track, standing.base)]);
    const means = comparison.means.map((ratio, metric) => {
        const change = findChange({track, position: standing.base}, null, metric);
        return ratio !== null && html('div', '', html('dt', '', formatMetricTitle(metric)),
            html('dd', '', formatRatio(change ? change.after / change.before : ratio)));
    });
    return [
        html('h3', '',
            `Geometric means of run ${trackRun(track, standing.base).id}, against run ${comparison.against}`),
        html('dl', 'figures', means),
    ];
}

/** @param {Tool[]} tools */
function configurationTools(tools) {
    return tools.length > 0 && domCard('Tools', null, domTable(['Role', 'Command and version', 'Digest'], tools, tool =>
        html('tr', '', html('td', 'tight', tool.role),
            html('td', 'fill', html('code', '', tool.command), html('div', 'dim wrap', tool.version)),
            html('td', 'tight dim', html('code', '', tool.digest.slice(0, 12))))));
}

/** @param {TrackState} state */
async function configurationStanding(state) {
    const {track, standing, caveat} = state;
    const {passed, tried} = tallyRate(standing.tally);
    const runs = standing.positions.map(position => markRunLink(trackRun(track, position)));
    return domCard('Each test’s latest result',
        html('a', {href: routeLink('tests', {config: track.key}), class: 'stop'}, 'All its tests'),
        html('p', 'dim', markDotted(`${formatCount(passed)} of ${formatCount(tried)} pass`, ...runs,
            caveat && `the last run: ${caveat}`)),
        html('p', '', markTally(standing.tally, track.last, {config: track.key})), await configurationMeans(state));
}

/** @type {View} */
const configurationView = async parameters => {
    const track = routeTrack(parameters);
    if (!track)
        throw new Error('This link names no configuration.');
    const [state, step] = await Promise.all([trackState(track), dataStep(trackLastPlace(track))]);
    const charts = html('div');
    const draw = () => domReplace(charts, trendsCharts([track], () => track.label, parameters));
    draw();
    return {
        title: track.label,
        content: [
            domHeading([markSeverity(state.severity), track.label], `${track.suite} ${step.version || ''}`,
                track.toolchain, track.flags, track.machine, formatPlural(track.runs.length, 'run')),
            gridProblems([trackLastPlace(track)]),
            html('div', 'columns', await configurationStanding(state), html('div', '', await newsCards([state], 8)),
                html('div', '', await failuresStanding([state], track.key), await overviewChanges([track]),
                    domCard('Over time', chartSpanSelect(routeControls(parameters, draw), [track]), charts))),
            configurationTools(step.tools),
        ],
    };
};
