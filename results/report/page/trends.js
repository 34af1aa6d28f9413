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
    const whole = rates.map(({rate}, position) => caveats[position] ? null : rate);
    const points = chartPoints(track, whole.some(rate => rate !== null) ? whole : rates.map(({rate}) => rate),
        position => `${formatCount(rates[position].passed)} of ${formatCount(rates[position].tried)}`);
    const marks = points.slice(1).map(({run, value}, before) => {
        const size = value - points[before].value;
        return {run, size, text: formatRatio(1 + size).replace('%', ' pt'), worse: size < 0};
    }).filter(mark => mark.size).reverse().sort((a, b) => Math.abs(b.size) - Math.abs(a.size));
    return {points, marks: marks.slice(0, TRENDS_RATE_MARKS)};
}

/**
 * @param {Track[]} tracks
 * @param {(track: Track) => string} labelOf
 */
function trendsCharts(tracks, labelOf) {
    const rates = tracks.map(track => Object.assign({label: labelOf(track)}, trendsRateLine(track)));
    const means = OUTLINE.metrics.map(({title}, metric) => chartFigure({
        title: `${formatCapital(title)}, geometric mean`,
        tracks,
        lines: tracks.map(track => ({
            label: labelOf(track),
            points: chartPoints(track, track.means[metric]),
            marks: chartChangeMarks(track, track.changes, metric),
        })),
        format: ratio => formatRatio(ratio).replace('.0%', '%'),
        leastSpan: OUTLINE.metrics[metric].exact ? 0.004 : 0.04,
    }));
    return [
        chartLegend(rates),
        html('div', 'charts',
            chartFigure({title: 'Pass rate', tracks, lines: rates, format: formatRate, leastSpan: 0.01, ceiling: 1}),
            means),
        html('p', 'note', means.some(Boolean) ? 'Means are over the tests that pass, relative to their first run.' :
            'These runs have no times or sizes.'),
    ];
}
