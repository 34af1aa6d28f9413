// The newest failures, grouped by cause as `tcrun show` groups them.
'use strict';

const CAUSES_PAGE_SIZE = 10;
const CAUSES_TESTS_PAGE_SIZE = 50;

/** @typedef {{track: Track, test: string, phase: string | null, message: string, reason: string}} CauseItem */

/**
 * One line, which unfolds into the tests.
 * @param {CauseItem[]} items of one cause
 * @param {boolean} several configurations are shown
 */
function causesEntry(items, several) {
    const {phase, message, reason} = items[0];
    const tracks = distinct(items.map(item => item.track));
    const where = tracks.length > 1 ? formatPlural(tracks.length, 'configuration') : tracks[0].label;
    const text = items.every(item => item.reason === reason) ? reason : message;
    const list = html('ul');
    const more = domPaged([...groupBy(items, item => item.test).values()], CAUSES_TESTS_PAGE_SIZE, list,
        ([{test, track}]) => html('li', '', markTestLink(test, track)));
    return html('details', 'cause',
        html('summary', '', html('b', '', formatPlural(items.length, 'failure'), phase && ` in ${phase}`),
            text && `: ${text}`, several && html('span', 'dim', ` · ${where}`)),
        list, more);
}

/**
 * Null if no two failures are alike.
 * @param {Track[]} tracks
 */
async function causesCard(tracks) {
    const failing = tracks.filter(track => tallyFailures(trackTally(track), track.last));
    const items = (await Promise.all(failing.map(dataTests))).flatMap(({causes}, i) =>
        causes.flatMap(([phase, message, reason, tests]) =>
            tests.map(test => ({track: failing[i], test, phase, message, reason}))));
    const groups = [...groupBy(items, ({phase, message}) => `${phase} ${message}`).values()];
    if (groups.length === items.length)
        return null;
    const holder = html('div');
    const more = domPaged(groups.sort((a, b) => b.length - a.length), CAUSES_PAGE_SIZE, holder,
        group => causesEntry(group, tracks.length > 1));
    return domCard('Failures by cause',
        `${formatPlural(groups.length, 'cause')} of ${formatPlural(items.length, 'failure')}`, holder, more);
}
