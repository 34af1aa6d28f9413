// Line charts over runs, with marked changes and a cursor for the pointer and the arrow keys.
'use strict';

const CHART_HEIGHT = 170;
const CHART_MARGIN = {top: 22, right: 14, bottom: 24};
const CHART_STYLES = 8; // in chart.css
const CHART_LETTER_WIDTH = 6.5;

/**
 * @typedef {object} Frame
 * @property {number[]} runs along the horizontal axis
 * @property {number[]} ticks along the vertical one
 * @property {number} left
 * @property {number} right
 * @property {(run: number) => number} x
 * @property {(value: number) => number} y
 */

/**
 * Round values that enclose all the points.
 * @param {Chart} chart
 */
function chartTicks({lines, leastSpan, ceiling = Infinity}) {
    const values = lines.flatMap(line => line.points.map(point => point.value));
    const least = values.reduce((a, b) => Math.min(a, b));
    const most = values.reduce((a, b) => Math.max(a, b));
    const span = Math.max(most - least, leastSpan);
    const high = Math.min((least + most + span) / 2, ceiling);
    const low = Math.max(high - span, 0);
    const power = 10 ** Math.floor(Math.log10(span / 4));
    const step = power * ([1, 2, 5].find(factor => span / (power * factor) <= 4) || 10);
    const first = Math.floor(low / step + 1e-9);
    const count = Math.max(Math.ceil(high / step - 1e-9) - first, 1);
    return Array.from({length: count + 1}, (_, i) => (first + i) * step);
}

/**
 * @param {Chart} chart
 * @param {number[]} runs
 * @param {number} width
 * @returns {Frame}
 */
function chartFrame(chart, runs, width) {
    const ticks = chartTicks(chart);
    const left = 12 + CHART_LETTER_WIDTH * Math.max(...ticks.map(tick => chart.format(tick).length));
    const right = width - CHART_MARGIN.right;
    const places = new Map(runs.map((run, place) => [run, runs.length > 1 ? place / (runs.length - 1) : 0.5]));
    const bottom = CHART_HEIGHT - CHART_MARGIN.bottom;
    return {
        runs, ticks, left, right,
        x: run => left + 6 + (right - left - 6) * (places.get(run) || 0),
        y: value => bottom - (bottom - CHART_MARGIN.top) * (value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]),
    };
}

/**
 * @param {Chart} chart
 * @param {Frame} frame
 */
function chartAxes(chart, {runs, ticks, left, right, x, y}) {
    const longest = Math.max(...runs.map(run => formatRevision(OUTLINE.runs[run]).length));
    const room = Math.max(1, Math.floor((right - left) / (longest * CHART_LETTER_WIDTH * 1.5 + 20)));
    const stride = Math.ceil(runs.length / room);
    return [
        ticks.map(tick => [
            svg('line', {class: 'rule', x1: left, x2: right, y1: y(tick), y2: y(tick)}),
            svg('text', {'x': left - 6, 'y': y(tick) + 4, 'text-anchor': 'end'}, chart.format(tick)),
        ]),
        runs.filter((_, place) => (runs.length - 1 - place) % stride === 0).map(run => {
            const text = formatRevision(OUTLINE.runs[run]);
            const half = text.length * CHART_LETTER_WIDTH / 2;
            const middle = Math.max(half, Math.min(x(run), right + CHART_MARGIN.right - half));
            return svg('text', {'x': middle, 'y': CHART_HEIGHT - 5, 'text-anchor': 'middle'}, text);
        }),
    ];
}

/** @param {number} index */
function chartStyle(index) {
    return `line style-${index % CHART_STYLES}`;
}

/**
 * @param {Line} line
 * @param {number} index
 * @param {Frame} frame
 */
function chartLine({points}, index, {x, y, left, right}) {
    const sparse = points.length * 12 < right - left;
    return svg('g', chartStyle(index),
        svg('polyline',
            {points: points.map(({run, value}) => `${x(run).toFixed(1)},${y(value).toFixed(1)}`).join(' ')}),
        sparse && points.map(({run, value}) => svg('circle', {cx: x(run), cy: y(value), r: 2})));
}

/**
 * A triangle at each change. The largest also get a caption, as far as there is room.
 * @param {Chart} chart
 * @param {Frame} frame
 */
function chartMarks(chart, {x, y, right}) {
    const marks = chart.lines.flatMap(line => line.marks.flatMap(mark =>
        line.points.filter(point => point.run === mark.run).map(({value}) => ({mark, value}))));
    /** @type {number[]} */
    const captioned = [];
    return marks.sort((a, b) => Math.abs(b.mark.size) - Math.abs(a.mark.size)).map(({mark, value}) => {
        const at = x(mark.run);
        const middle = Math.min(at, right - 12);
        const caption = captioned.every(other => Math.abs(other - middle) > 56) && captioned.push(middle) > 0;
        const tip = mark.size > 0 ? -1 : 1;
        return svg('g', `change ${mark.worse ? 'bad' : 'good'}`,
            caption && [
                svg('line', {x1: at, x2: at, y1: CHART_MARGIN.top - 5, y2: CHART_HEIGHT - CHART_MARGIN.bottom}),
                svg('text', {'x': middle, 'y': 12, 'text-anchor': 'middle'}, mark.text),
            ],
            svg('path', {d: `M${at},${y(value) + 6 * tip}l6,${-10 * tip}h-12z`}));
    });
}

/** @param {number} index */
function chartSwatch(index) {
    return svg('svg', {'class': 'swatch', 'viewBox': '0 0 26 8', 'aria-hidden': true},
        svg('g', chartStyle(index), svg('polyline', {points: '0,4 26,4'})));
}

/** @param {Line[]} lines */
function chartLegend(lines) {
    return html('p', 'legend', lines.map((line, index) => html('span', '', chartSwatch(index), line.label)),
        html('span', '', html('b', '', '▲▼'), 'change point'));
}

/**
 * @param {Chart} chart
 * @param {number} run
 */
function chartReadout({lines, format}, run) {
    return [
        html('b', '', formatRun(OUTLINE.runs[run])), html('div', 'dim', formatStarted(OUTLINE.runs[run])),
        lines.map((line, index) => line.points.filter(point => point.run === run).map(point =>
            html('div', 'reading', lines.length > 1 && [chartSwatch(index), line.label],
                html('b', '', format(point.value)),
                point.note ? html('span', 'dim', point.note) : null,
                line.marks.filter(mark => mark.run === run).map(mark =>
                    html('span', `ratio ${mark.worse ? 'bad' : 'good'}`,
                        `${mark.size > 0 ? '▲' : '▼'} ${mark.text}`))))),
    ];
}

/**
 * Makes the plot answer the pointer and the arrow keys. Returns the cursor's elements.
 * @param {Chart} chart
 * @param {Frame} frame
 * @param {HTMLElement} plot
 */
function chartCursor(chart, {runs, left, right, x}, plot) {
    const rule = html('div', {class: 'cursor', hidden: true});
    const readout = html('div', {class: 'readout', role: 'status', hidden: true});
    let place = runs.length - 1;
    const moveTo = (/** @type {number} */ wanted) => {
        place = Math.max(0, Math.min(wanted, runs.length - 1));
        const at = x(runs[place]);
        rule.hidden = readout.hidden = false;
        domReplace(readout, chartReadout(chart, runs[place]));
        rule.style.left = `${at}px`;
        const beside = at > (left + right) / 2 ? at - 10 - readout.offsetWidth : at + 10;
        readout.style.left = `${Math.max(0, Math.min(beside, plot.clientWidth - readout.offsetWidth))}px`;
    };
    plot.onpointermove = event =>
        moveTo(Math.round((event.clientX - plot.getBoundingClientRect()
            .left - left) / (right - left) * (runs.length - 1)));
    plot.onfocus = () => moveTo(place);
    plot.onpointerleave = plot.onblur = () => rule.hidden = readout.hidden = true;
    plot.onkeydown = event => {
        const wanted = new Map([['ArrowLeft', place - 1], ['ArrowRight', place + 1], ['Home', 0], ['End', Infinity]])
            .get(event.key);
        if (wanted === undefined || event.altKey)
            return;
        event.preventDefault();
        moveTo(wanted);
    };
    return [rule, readout];
}

/**
 * Null if there is nothing to draw. It is drawn at its real width, so that its text keeps its size.
 * @param {Chart} chart
 */
function chartFigure(chart) {
    if (chart.lines.every(line => !line.points.length))
        return null;
    const runs = runsOfTracks(chart.tracks);
    const changes = sum(chart.lines.map(line => line.marks.length));
    const label =
        `${chart.title} over ${formatPlural(runs.length, 'run')}, with ${formatPlural(changes, 'change point')}`;
    const plot = html('div', {'class': 'plot', 'tabindex': 0, 'role': 'group', 'aria-label': label});
    new ResizeObserver(() => {
        if (!plot.clientWidth)
            return;
        const frame = chartFrame(chart, runs, plot.clientWidth);
        domReplace(plot, [
            svg('svg', {'width': plot.clientWidth, 'height': CHART_HEIGHT, 'aria-hidden': true},
                chartAxes(chart, frame),
                chart.lines.map((line, index) => chartLine(line, index, frame)), chartMarks(chart, frame)),
            chartCursor(chart, frame, plot),
        ]);
    }).observe(plot);
    return html('figure', '', html('figcaption', '', chart.title), plot);
}

/**
 * @param {Track} track
 * @param {(number | null)[]} values by position
 * @param {(position: number) => string} noteAt
 */
function chartPoints(track, values, noteAt = () => '') {
    return values.flatMap((value, position) =>
        value === null ? [] : [{run: track.runs[position], value, note: noteAt(position)}]);
}

/**
 * @param {Track} track
 * @param {Change[]} changes
 * @param {number} metric
 */
function chartChangeMarks(track, changes, metric) {
    return changes.filter(change => change[0] === metric).map(([, , position, before, after]) =>
        ({run: track.runs[position], size: after / before - 1, text: formatRatio(after / before),
            worse: after > before}));
}
