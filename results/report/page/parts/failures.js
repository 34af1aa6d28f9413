// Unexpected results, grouped by cause as `tcrun show` groups them, each with what triage found.
'use strict';

const FAILURES_CAUSES_PER_PAGE = 8;
const FAILURES_PER_PAGE = 10;
const FAILURES_MOST_UNFOLDED = 12;

/** @typedef {StandingFinding & {track: Track, isNew: boolean}} Failure */

/**
 * When a failure began: the range of revisions since the test last passed.
 * @param {StandingFinding & Place} failure
 */
function failuresOrigin({track, since, lastPass}) {
    if (since === undefined)
        return null;
    const first = trackRun(track, since);
    if (!lastPass)
        return `never passed, since ${formatRevision(first)}`;
    return ['began in ', markRange(OUTLINE.runs[lastPass[0]], first), lastPass[1] && `, passed${lastPass[1]}`];
}

/** @param {Failure & {triage: Triage | null}} failure */
function failuresRow(failure) {
    const {test, track, verdict, isNew, triage} = failure;
    const run = placeRun(failure);
    return html('tr', '', html('td', 'tight', markVerdict(verdict, run)),
        html('td', 'fill', isNew && html('b', 'tag', 'new'), markTestLink(test, track, run), markTriage(triage)),
        html('td', 'tight', track.label), html('td', 'tight dim', failuresOrigin(failure)));
}

/**
 * One line, which unfolds into the tests.
 * @param {(Failure & {triage: Triage | null})[]} failures of one cause
 * @param {boolean} open
 */
function failuresCause(failures, open) {
    const {phase, cause, reason, verdict} = failures[0];
    const tracks = distinct(failures.map(({track}) => track));
    const text = failures.every(failure => failure.reason === reason) ? reason : cause;
    const noun = OUTLINE.verdicts[verdict].failed ? 'failure' : `${OUTLINE.verdicts[verdict].name} result`;
    const [fresh, triaged] = [failures.filter(({isNew}) => isNew).length, failures.filter(({triage}) => triage).length];
    return html('details', {class: 'cause', open},
        html('summary', '',
            html('b', '', formatPlural(failures.length, noun), phase > 0 && ` in ${OUTLINE.phases[phase]}`),
            text && `: ${text}`, html('span', 'dim', ' · ', markDotted(
                tracks.length > 1 ? formatPlural(tracks.length, 'configuration') : tracks[0].label,
                fresh > 0 && `${formatCount(fresh)} new`, triaged > 0 && `${formatCount(triaged)} triaged`))),
        domTable([], failures, failuresRow, FAILURES_PER_PAGE));
}

/**
 * Null if there are none.
 * @param {string} title
 * @param {Failure[]} failures
 * @param {number} total with those that the report does not list here
 * @param {string} all the link to them all
 */
async function failuresCard(title, failures, total, all) {
    if (!failures.length)
        return null;
    const triaged = await Promise.all(failures.map(async each => ({...each, triage: await triageFind(each)})));
    triaged.sort((a, b) => Number(b.isNew) - Number(a.isNew) || (a.test < b.test ? -1 : Number(a.test > b.test)));
    const failed = (/** @type {Failure} */ {verdict}) => OUTLINE.verdicts[verdict].failed;
    const groups = [...groupBy(triaged, each => `${failed(each) || each.verdict} ${each.phase} ${each.cause}`).values()]
        .sort((a, b) => Number(failed(b[0])) - Number(failed(a[0])) || b.length - a.length);
    const holder = html('div');
    const more = domPaged(groups, FAILURES_CAUSES_PER_PAGE, holder,
        group => failuresCause(group, total <= FAILURES_MOST_UNFOLDED || groups.length === 1));
    return domCard(title, html('a', {href: all}, formatPlural(total, 'unexpected result')), holder, more,
        total > failures.length &&
            html('p', 'note', `These are the causes of the first ${formatCount(failures.length)}.`));
}

/**
 * The failures that stand, however many small runs came after them.
 * @param {TrackState[]} states
 * @param {string} config
 */
function failuresStanding(states, config = '') {
    const failures = states.flatMap(({track, standing, isNew}) =>
        standing.findings.map(finding => ({...finding, track, isNew: isNew(finding)})));
    return failuresCard('Failing now', failures, sum(states.map(({standing}) => standing.unexpected)),
        routeLink('tests', {show: 'unexpected', config}));
}
