// Line charts over runs, drawn by Chart.js, with marked changes. They answer the pointer and the arrow keys.
'use strict';

/** Lines differ in their dashes as well as their colours, which chart.css has. */
const CHART_DASHES = [[], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [14, 3], [2, 5], [7, 2, 2, 2, 2, 2]];
const CHART_CAPTION_WIDTH = 56;
const CHART_MOST_DOTS = 40;
const CHART_SPANS = [['', 'All runs'], ['30', 'Last 30 runs'], ['100', 'Last 100 runs']];

/**
 * The colour that the style sheets give to a class in the present theme.
 * @param {string} name
 */
function chartColour(name) {
    const probe = document.body.appendChild(html('i', `probe ${name}`));
    const {color} = getComputedStyle(probe);
    probe.remove();
    return color;
}

/** @param {number} index */
function chartStyle(index) {
    return `style-${index % CHART_DASHES.length}`;
}

/**
 * @param {Figure} figure
 * @param {Line} line
 * @param {number} run
 */
function chartReading({lines, format}, {label, points, marks}, run) {
    return points.filter(point => point.run === run).map(({value, note}) => present([
        (lines.length > 1 ? `${label}: ` : '') + format(value), note,
        ...marks.filter(mark => mark.run === run).map(({text}) => `a change of ${text}`),
    ]).join(', ')).join('');
}

/**
 * @param {Figure} figure
 * @param {Line} line
 * @param {number} index
 */
function chartDataset({runs}, {points, marks}, index) {
    const colour = chartColour(chartStyle(index));
    const tones = {worse: chartColour('bad'), better: chartColour('good')};
    const marked = points.map(({run}) => marks.find(mark => mark.run === run));
    return {
        data: points.map(({run, value}) => ({x: countUpTo(runs, run) - 1, y: value})),
        borderColor: colour, backgroundColor: colour, borderWidth: 1.6, clip: 8,
        borderDash: CHART_DASHES[index % CHART_DASHES.length],
        pointBorderWidth: 0, pointHoverRadius: 5,
        pointRadius: marked.map(mark => mark ? 6 : runs.length <= CHART_MOST_DOTS || points.length < 2 ? 2 : 0),
        pointStyle: marked.map(mark => mark ? 'triangle' : 'circle'),
        pointRotation: marked.map(mark => mark && mark.size < 0 ? 180 : 0),
        pointBackgroundColor: marked.map(mark => !mark ? colour : mark.worse ? tones.worse : tones.better),
    };
}

/**
 * A plug-in that captions the largest changes, as far as there is room.
 * @param {Figure} figure
 */
function chartCaptions({runs, lines}) {
    const marks = lines.flatMap(line => line.marks).sort((a, b) => Math.abs(b.size) - Math.abs(a.size));
    const colours = [chartColour('good'), chartColour('bad')];
    const afterDatasetsDraw = (/** @type {Chart} */ {ctx, scales, chartArea}) => {
        /** @type {number[]} */
        const taken = [];
        ctx.save();
        Object.assign(ctx, {font: '600 11px system-ui, sans-serif', textAlign: 'center'}).setLineDash([2, 3]);
        for (const {run, text, worse} of marks) {
            const x = scales.x.getPixelForValue(runs.indexOf(run));
            const middle = Math.min(x, chartArea.right - CHART_CAPTION_WIDTH / 3);
            if (taken.some(other => Math.abs(other - middle) < CHART_CAPTION_WIDTH))
                continue;
            taken.push(middle);
            ctx.fillStyle = ctx.strokeStyle = colours[Number(worse)];
            ctx.fillText(text, middle, chartArea.top - 9);
            ctx.stroke(new Path2D(`M${x},${chartArea.top - 4}V${chartArea.bottom}`));
        }
        ctx.restore();
    };
    return {id: 'captions', afterDatasetsDraw};
}

/** @param {Figure} figure */
function chartScales({runs, lines, format, leastSpan, ceiling = Infinity}) {
    const values = lines.flatMap(line => line.points.map(point => point.value));
    const middle = (highest(values, value => value) + highest(values, value => -value)) / 2;
    const suggestedMax = Math.min(middle + leastSpan / 2, ceiling);
    const ticks = {color: chartColour('dim'), font: {size: 11}, maxRotation: 0, maxTicksLimit: 5};
    const revision = (/** @type {number} */ x) => x in runs ? formatRevision(OUTLINE.runs[runs[x]]) : '';
    const margin = runs.length > 1 ? 0 : 1;
    return {
        x: {
            type: 'linear', min: -margin, max: runs.length - 1 + margin, grid: {display: false, drawBorder: false},
            ticks: {...ticks, align: 'inner', callback: revision},
            afterBuildTicks: (/** @type {{ticks: object[]}} */ axis) =>
                axis.ticks = distinct([0, runs.length - 1 >> 1, runs.length - 1]).map(value => ({value})),
        },
        y: {
            suggestedMin: Math.max(suggestedMax - leastSpan, 0), suggestedMax,
            grid: {color: chartColour('rule'), drawBorder: false},
            ticks: {...ticks, callback: (/** @type {number} */ value) => format(value)},
        },
    };
}

/**
 * @param {Figure} figure
 * @param {HTMLCanvasElement} canvas
 */
function chartDraw(figure, canvas) {
    /** @typedef {{datasetIndex: number, parsed: {x: number}}} Item */
    const {runs, lines} = figure;
    const callbacks = {
        title: (/** @type {Item[]} */ [item]) => formatRun(OUTLINE.runs[runs[item.parsed.x]]),
        label: (/** @type {Item} */ item) => chartReading(figure, lines[item.datasetIndex], runs[item.parsed.x]),
    };
    return new Chart(canvas, {
        type: 'line',
        data: {datasets: lines.map((line, index) => chartDataset(figure, line, index))},
        plugins: [chartCaptions(figure)],
        options: {
            animation: false, maintainAspectRatio: false, layout: {padding: {top: 22, right: 8}},
            interaction: {mode: 'nearest', axis: 'x', intersect: false}, scales: chartScales(figure),
            plugins: {legend: {display: false}, tooltip: {callbacks, displayColors: lines.length > 1}},
        },
    });
}

/**
 * Shows the readings of one run, or with -1 of none.
 * @param {Figure} figure
 * @param {Chart} chart
 * @param {number} run
 */
function chartPoint({lines}, chart, run) {
    const elements = lines.map(({points}, datasetIndex) =>
        ({datasetIndex, index: points.findIndex(point => point.run === run)})).filter(({index}) => index >= 0);
    chart.setActiveElements(elements);
    chart.tooltip.setActiveElements(elements, {x: 0, y: 0});
    chart.update();
}

/**
 * The arrow keys move along the runs that have a point, and Enter or a click opens one.
 * @param {Figure} figure
 * @param {HTMLElement} plot
 * @param {() => Chart | null} chartOf
 */
function chartListen(figure, plot, chartOf) {
    const stops = distinct(figure.lines.flatMap(line => line.points.map(({run}) => run))).sort((a, b) => a - b);
    const readout = plot.appendChild(html('p', {class: 'readout', role: 'status'}));
    const open = (/** @type {number} */ run) => location.hash = figure.link(OUTLINE.runs[run]);
    const point = (/** @type {number} */ run) => present([chartOf()]).forEach(chart => chartPoint(figure, chart, run));
    let place = stops.length - 1;
    const moveTo = (/** @type {number} */ wanted) => {
        place = Math.max(0, Math.min(wanted, stops.length - 1));
        const readings = present(figure.lines.map(line => chartReading(figure, line, stops[place])));
        readout.textContent = `${formatRun(OUTLINE.runs[stops[place]])}: ${readings.join('; ')}`;
        point(stops[place]);
    };
    plot.onfocus = () => plot.matches(':focus-visible') && moveTo(place);
    plot.onblur = () => point(-1);
    // A tap only shows the readings.
    plot.onclick = event => present([/** @type {PointerEvent} */ (event).pointerType !== 'touch' && chartOf()])
        .map(chart => chart.scales.x.getValueForPixel(event.offsetX))
        .forEach(x => open(highest(stops, run => -Math.abs(countUpTo(figure.runs, run) - 1 - x))));
    plot.onkeydown = event => {
        const wanted = new Map([['ArrowLeft', place - 1], ['ArrowRight', place + 1], ['Home', 0], ['End', Infinity]])
            .get(event.key);
        if (event.key === 'Enter')
            open(stops[place]);
        if (wanted === undefined || event.altKey)
            return;
        event.preventDefault();
        moveTo(wanted);
    };
}

/**
 * Null if there is nothing to draw. The library holds a chart only while it is on show.
 * @param {Figure} whole its points may lie before its runs
 */
function chartFigure(whole) {
    const isShown = (/** @type {{run: number}} */ {run}) => run >= whole.runs[0];
    const lines =
        whole.lines.map(line => ({...line, points: line.points.filter(isShown), marks: line.marks.filter(isShown)}));
    if (lines.every(line => !line.points.length))
        return null;
    const figure = {...whole, lines};
    const marks = lines.flatMap(line => line.marks.map(({text}) => text));
    const label = `${figure.title} over ${formatPlural(figure.runs.length, 'run')}, with ` +
        formatPlural(marks.length, 'change') + (marks.length ? `; the last: ${marks[marks.length - 1]}` : '');
    const canvas = html('canvas');
    const plot = html('div', {'class': 'plot', 'tabindex': 0, 'role': 'group', 'aria-label': label}, canvas);
    plot.dataset.key = figure.title;
    /** @type {Chart | null} */
    let chart = null;
    const paint = () => {
        if (chart)
            chart.destroy();
        chart = plot.clientWidth ? chartDraw(figure, canvas) : null;
    };
    new ResizeObserver(() => Boolean(chart) !== Boolean(plot.clientWidth) && paint()).observe(plot);
    plot.addEventListener('repaint', paint);
    chartListen(figure, plot, () => chart);
    return html('figure', '', html('figcaption', '', figure.title), plot);
}

/** After a change of theme. */
function chartRepaintAll() {
    document.querySelectorAll('.plot').forEach(plot => plot.dispatchEvent(new Event('repaint')));
}

/** @param {Figure[]} figures */
function chartFigures(figures) {
    if (typeof Chart === 'undefined')
        return markAlert('There are no charts, since tcrun was built without Chart.js. Install libjs-chart.js, ' +
            'run make, and write the report again.');
    return html('div', 'charts', figures.map(chartFigure));
}

/** @param {string[]} labels of the lines */
function chartLegend(labels) {
    return html('p', 'legend', labels.length > 1 &&
        labels.map((label, index) => html('span', '', html('i', `swatch ${chartStyle(index)}`), label)),
    html('span', '', html('b', '', '▲▼'), 'a change'), html('span', '', 'Click a point to open its run.'));
}

/**
 * The runs along the axis: as many of the tracks' last as the address asks for.
 * @param {Track[]} tracks
 * @param {URLSearchParams} parameters
 */
function chartRuns(tracks, parameters) {
    return runsOfTracks(tracks).slice(-Math.abs(Number(parameters.get('span'))));
}

/**
 * @param {ReturnType<typeof routeControls>} controls
 * @param {Track[]} tracks
 */
function chartSpanSelect(controls, tracks) {
    const spans = CHART_SPANS.filter(([span]) => Number(span) < runsOfTracks(tracks).length);
    return spans.length > 1 && controls.select('span', 'Runs in the charts', spans);
}

/**
 * @param {Track} track
 * @param {number[]} values by position; a hole or NaN for none
 * @param {(position: number) => string} noteAt
 */
function chartPoints(track, values, noteAt = () => '') {
    return values.flatMap((value, position) =>
        Number.isNaN(value) ? [] : [{run: track.runs[position], value, note: noteAt(position)}]);
}

/** @param {Change[]} changes */
function chartMarks(changes) {
    return changes.map(({track, position, before, after}) => (
        {run: track.runs[position], size: after / before - 1, text: formatRatio(after / before), worse: after > before}
    )).sort((a, b) => a.run - b.run);
}
