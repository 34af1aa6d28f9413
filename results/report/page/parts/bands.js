// One test's verdicts over time, as a band for each configuration.
'use strict';

/** @typedef {{verdict: number, first: Result, last: Result}} Spell */

/**
 * The stretches of runs with one verdict.
 * @param {(Result | null)[]} series
 * @param {boolean} bridges runs that lack the test
 */
function bandsSpells(series, bridges) {
    /** @type {Spell[]} */
    const spells = [];
    for (const result of present(series)) {
        const spell = spells[spells.length - 1];
        if (spell && spell.verdict === result.verdict && (bridges || spell.last.position + 1 === result.position))
            spell.last = result;
        else
            spells.push({verdict: result.verdict, first: result, last: result});
    }
    return spells;
}

/** @param {Spell} spell */
function bandsSpan({first, last}) {
    return distinct([first.run, last.run]).map(formatRun).join(' to ');
}

/**
 * Bands share an axis, so a spell lasts until its configuration's next run.
 * @param {string} test
 * @param {(Result | null)[]} series
 * @param {number[]} axis runs
 */
function bandsBand(test, series, axis) {
    return html('div', 'band', bandsSpells(series, false).map(spell => {
        const {track, run, position} = spell.last;
        const {name, sign, tone} = markOf(spell.verdict, run);
        const start = axis.indexOf(track.runs[spell.first.position]);
        const end = position + 1 < track.runs.length ? axis.indexOf(track.runs[position + 1]) :
            axis.indexOf(track.runs[position]) + 1;
        const title = `${name}: ${bandsSpan(spell)}`;
        const element = html('a', {class: tone, title, href: routeToTest(test, track, spell.first.run), tabindex: -1},
            html('b', '', sign));
        element.style.left = `${100 * start / axis.length}%`;
        element.style.width = `${100 * (end - start) / axis.length}%`;
        return element;
    }));
}

/**
 * The same in words, newest first, with the revisions in which each verdict began.
 * @param {string} test
 * @param {(Result | null)[]} series
 */
function bandsList(test, series) {
    const spells = bandsSpells(series, true).map((spell, index, all) => ({...spell, previous: all[index - 1]}));
    return domTable([], spells.reverse(), spell => {
        const {verdict, first, previous} = spell;
        const href = routeToTest(test, first.track, first.run);
        return html('tr', '', html('td', 'tight', markVerdict(verdict, first.run)),
            html('td', 'fill', html('a', {href, class: 'stop'}, bandsSpan(spell))),
            html('td', 'tight dim', previous && ['began in ', markRange(previous.last.run, first.run)]));
    }, 5);
}
