// The charts of whole configurations: pass rates and geometric means.
'use strict';

const TRENDS_RATE_MARKS = 3;

/**
 * Runs that cover other tests than usual are left out, or they would look like changes.
 * @param {Track} track
 */
function trendsRateLine(track) {
    const caveats = trackCaveats(track);
    const rates = track.tallies.map(tallyRate);
    const all = rates.map(({rate}) => rate === null ? NaN : rate);
    const whole = all.map((rate, position) => caveats[position] ? NaN : rate);
    const points = chartPoints(track, whole.every(Number.isNaN) ? all : whole,
        position => `${formatCount(rates[position].passed)} of ${formatCount(rates[position].tried)}`);
    const marks = points.slice(1).map(({run, value}, before) => {
        const size = value - points[before].value;
        return {run, size, text: formatRatio(1 + size).replace('%', ' pt'), worse: size < 0};
    }).filter(mark => mark.size).reverse().sort((a, b) => Math.abs(b.size) - Math.abs(a.size));
    return {points, marks: marks.slice(0, TRENDS_RATE_MARKS)};
}

/**
 * A mean is drawn as an index, so that the only percentage on its chart is that of a change.
 * @param {Track[]} tracks
 * @param {(track: Track) => string} labelOf
 * @param {URLSearchParams} parameters
 */
function trendsCharts(tracks, labelOf, parameters) {
    const common = {runs: chartRuns(tracks, parameters), link: routeToRun};
    const rates = tracks.map(track => ({label: labelOf(track), ...trendsRateLine(track)}));
    const means = OUTLINE.metrics.map(({name}, metric) => ({
        ...common,
        title: `${formatMetricTitle(metric)}, geometric mean`,
        lines: tracks.map(track => ({
            label: labelOf(track),
            points: chartPoints(track, unpackColumn(track.packedMeans[metric]).map(millionths => millionths / 1e4)),
            marks: chartMarks(CHANGES_OF_MEANS.filter(change => change.track === track && change.metric === metric)),
        })),
        format: (/** @type {number} */ index) => String(Number(index.toFixed(2))),
        leastSpan: name === 'text_bytes' ? 0.4 : 4,
    }));
    return [
        chartLegend(tracks.map(labelOf)),
        chartFigures(
            [{...common, title: 'Pass rate', lines: rates, format: formatRate, leastSpan: 0.01, ceiling: 1}, ...means]),
        html('p', 'note', means.some(({lines}) => lines.some(({points}) => points.length)) ?
            'Means are over the tests that pass, with their first run as 100.' : 'These runs have no times or sizes.'),
    ];
}
