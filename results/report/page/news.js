// What changed in the newest run of some configurations, as `tcrun compare` found it.
'use strict';

const NEWS_BROKEN = 'new_failures';
const NEWS_FIXED = 'fixed';
const NEWS_LOST = 'lost_coverage';
/** The kinds of difference that are worth listing test by test. */
const NEWS_KINDS = new Map([
    [NEWS_BROKEN, {sign: '✕', tone: 'bad'}], [NEWS_LOST, {sign: '–', tone: 'bad'}],
    ['worse', {sign: '▲', tone: 'bad'}],
    ['flaky', {sign: '≈', tone: 'warning'}], ['excused', {sign: '○', tone: 'warning'}],
    [NEWS_FIXED, {sign: '✓', tone: 'good'}], ['better', {sign: '▼', tone: 'good'}],
    ['still_failing', {sign: '✕', tone: 'quiet'}],
]);

/** @typedef {{track: Track, tests: TrackTests, difference: Difference}} NewsItem */

/** @param {NewsItem} item */
function newsSize({difference: [, , levels]}) {
    return levels ? Math.abs(Math.log(levels[2] / levels[1])) : 0;
}

/**
 * @param {NewsItem[]} items about one test
 * @param {boolean} several configurations are shown
 */
function newsEntry(items, several) {
    const {track, tests, difference: [test, , levels]} = items[0];
    const result = tests.results.find(([name]) => name === test);
    const tracks = distinct(items.map(item => item.track));
    const where = several && (tracks.length > 1 ? formatPlural(tracks.length, 'configuration') : track.label);
    const what = levels ? `${OUTLINE.metrics[levels[0]].title} ${markLevels(...levels)}` : result && markReason(result);
    return html('li', '',
        html('div', 'entry', markTestLink(test, track), levels ? markRatio(levels[2] / levels[1]) : null),
        html('div', {class: 'dim clip', title: tracks.map(({label}) => label).join('\n')},
            [where, what].filter(Boolean).join(' · ')));
}

/**
 * @param {Track[]} tracks
 * @param {{key: string, title: string}} kind
 * @param {number} limit of tests
 */
async function newsOfKind(tracks, {key, title}, limit) {
    const look = NEWS_KINDS.get(key);
    const affected = tracks.filter(track => trackCount(track, key));
    if (!look || !affected.length)
        return null;
    const items = (await Promise.all(affected.map(dataTests))).flatMap((tests, i) =>
        tests.differences.filter(([, kind]) => kind === key)
            .map(difference => ({track: affected[i], tests, difference})));
    const groups = [...groupBy(items.sort((a, b) => newsSize(b) - newsSize(a)), item => item.difference[0]).values()];
    const all = routeLink('tests', {show: key, config: tracks.length > 1 ? '' : tracks[0].key});
    return html('div', 'news',
        html('h3', '', html('span', {'class': `disc ${look.tone}`, 'aria-hidden': true}, look.sign), title,
            html('a', {href: all}, groups.length > limit && 'all ', formatPlural(groups.length, 'test'))),
        html('ul', '', groups.slice(0, limit).map(group => newsEntry(group, tracks.length > 1))));
}

/**
 * The words of one command that another lacks, with paths cut to their last part.
 * @param {Tool} tool
 * @param {Tool} other
 */
function newsExtraWords(tool, other) {
    const [own, others] = [tool, other].map(({command}) => command.split(' ').map(word => word.replace(/^\/.*\//, '')));
    return own.filter(word => !others.includes(word)).join(' ');
}

/** @param {[Tool | null, Tool | null]} change */
function newsToolChange([before, after]) {
    if (!before || !after)
        return before ? 'no longer used' : 'new';
    const [added, dropped] = [newsExtraWords(after, before), newsExtraWords(before, after)];
    return [
        before.version !== after.version ? `${before.version} → ${after.version}` :
            before.digest !== after.digest && 'rebuilt',
        added && `now with ${added}`, dropped && `without ${dropped}`,
    ].filter(Boolean).join('; ') || 'another command line';
}

/** @param {Track[]} tracks */
function newsOfTools(tracks) {
    const changes = tracks.flatMap(({newest}) => newest.comparison ? newest.comparison.tools : []);
    const lines = groupBy(changes, change => `${(change[1] || change[0] || {}).role}: ${newsToolChange(change)}`);
    return lines.size > 0 && html('div', 'news', html('h3', '', 'Tools'),
        html('ul', '', [...lines].map(([text, [tools]]) =>
            html('li', {class: 'dim wrap', title: tools.map(tool => tool ? tool.command : '').join('\n')}, text))));
}

/**
 * @param {Track[]} tracks
 * @param {number} limit of tests in each list
 */
async function newsCard(tracks, limit) {
    const against = distinct(tracks.flatMap(({newest}) => newest.comparison ? [newest.comparison.against] : []));
    const earlier = OUTLINE.runs.find(run => run.id === against[0]);
    const lists = await Promise.all(OUTLINE.kinds.map(kind => newsOfKind(tracks, kind, limit)));
    const content = [...lists, newsOfTools(tracks)].filter(Boolean);
    const elsewhere =
        earlier && tracks.some(track => track.machine !== earlier.machine) ? ` on ${earlier.machine}` : '';
    const since = earlier && `since ${against.length > 1 ? 'each one’s run before' : formatRun(earlier) + elsewhere}`;
    return domCard('What changed', since || null,
        content.length ? content : html('p', 'empty', earlier ? 'No failure, fix or change beyond noise.' :
            'There is no earlier run to compare with.'));
}
