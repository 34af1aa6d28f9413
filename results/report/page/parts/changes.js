// Lasting changes as rows of a table.
'use strict';

/** @param {Change} change */
function changesRow(change) {
    const {track, test, metric, before, after} = change;
    const subject = test === null ?
        html('a', {href: routeToTrack(track), class: 'stop'}, html('b', '', 'Geometric mean')) :
        markTestLink(test, track);
    return html('tr', '', html('td', 'tight', markRatio(after / before)),
        html('td', 'fill', subject,
            html('div', 'dim brief', test === null ? OUTLINE.metrics[metric].title :
                markLevels(metric, before, after))),
        html('td', 'tight', track.label), html('td', 'tight dim', markChangeRange(change)));
}

/**
 * Null if there are none. Those of the means come first, and then the largest.
 * @param {string} title
 * @param {Change[]} changes
 * @param {string} all the link to them all
 */
function changesCard(title, changes, all) {
    const sorted = [...changes].sort((a, b) => Number(!b.test) - Number(!a.test) || changeSize(b) - changeSize(a));
    return changes.length > 0 &&
        domCard(title, html('a', {href: all}, 'All changes'), domTable([], sorted, changesRow, 5));
}
