// One test's verdicts over time, as a band for each configuration.
'use strict';

/** @typedef {{track: Track, series: Series, result: NewestResult | null}} TestHistory */

/**
 * The stretches of runs with one verdict.
 * @param {Series} series
 */
function historySpells({verdicts}) {
    /** @type {{verdict: number | null, first: number, last: number}[]} */
    const spells = [];
    verdicts.forEach((verdict, position) => {
        if (position && verdict === verdicts[position - 1])
            spells[spells.length - 1].last = position;
        else
            spells.push({verdict, first: position, last: position});
    });
    return spells;
}

/**
 * @param {Track} track
 * @param {{first: number, last: number}} spell
 */
function historySpan(track, {first, last}) {
    return distinct([first, last]).map(position => formatRun(trackRun(track, position))).join(' to ');
}

/**
 * Bands share an axis, so a spell lasts until its configuration's next run.
 * @param {TestHistory} history
 * @param {number[]} axis runs
 */
function historyBand({track, series}, axis) {
    const place = (/** @type {number} */ position) =>
        position < track.runs.length ? axis.indexOf(track.runs[position]) :
            axis.indexOf(track.runs[position - 1]) + 1;
    return html('div', 'band', historySpells(series).map(spell => {
        if (spell.verdict === null)
            return null;
        const {name, sign, tone} = markOf(spell.verdict, trackRun(track, spell.last));
        const element = html('span', {class: tone, title: `${name}: ${historySpan(track, spell)}`},
            html('b', '', sign));
        element.style.left = `${100 * place(spell.first) / axis.length}%`;
        element.style.width = `${100 * (place(spell.last + 1) - place(spell.first)) / axis.length}%`;
        return element;
    }));
}

/**
 * @param {string} test
 * @param {TestHistory[]} histories
 * @param {TestHistory} chosen
 */
function historyTable(test, histories, chosen) {
    const axis = runsOfTracks(histories.map(({track}) => track));
    const metrics = [...OUTLINE.metrics.keys()]
        .filter(metric => histories.some(({result}) => result && result[4][metric] !== null));
    const ends = distinct([axis[0], axis[axis.length - 1]])
        .map(run => html('span', '', formatRevision(OUTLINE.runs[run])));
    return domTable([
        'Configuration', 'Newest', html('th', '', html('div', 'entry', ends)),
        ...metrics.map(metric => html('th', 'number', formatMetricTitle(metric))),
    ], histories.map(history => {
        const {track, result} = history;
        return html('tr', history === chosen ? 'chosen' : '',
            html('td', 'tight',
                html('a', {'href': routeToTest(test, track), 'class': 'stop', 'aria-current': history === chosen},
                    track.label)),
            html('td', 'tight', markNewest(history)), html('td', 'fill', historyBand(history, axis)),
            markMetricCells(metrics, result));
    }));
}

/**
 * The same in words, newest first.
 * @param {TestHistory} history
 */
function historyList({track, series}) {
    const list = html('ul', 'spells');
    const more = domPaged(historySpells(series).reverse(), 6, list, spell => spell.verdict !== null &&
        html('li', '', markVerdict(spell.verdict, trackRun(track, spell.last)), ' ', historySpan(track, spell)));
    return [list, more];
}
