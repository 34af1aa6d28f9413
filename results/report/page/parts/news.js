// What changed from one run to the next, as `tcrun compare` finds it, in short.
'use strict';

/** The kinds of difference that are news. */
const NEWS_KINDS = new Map([
    [KIND.broken, {sign: '✕', tone: 'bad'}], [KIND.lost, {sign: '–', tone: 'bad'}],
    [KIND.worse, {sign: '▲', tone: 'bad'}], ['flaky', {sign: '≈', tone: 'warning'}],
    ['excused', {sign: '○', tone: 'warning'}], [KIND.fixed, {sign: '✓', tone: 'good'}],
    [KIND.better, {sign: '▼', tone: 'good'}],
]);
const NEWS_LINES_PER_TEST = 4;

/** @typedef {Difference & Place} NewsItem */
/**
 * @typedef {object} News of one run against another
 * @property {Run} run
 * @property {Run} against
 * @property {NewsItem[]} items
 * @property {(kind: string) => number} count with those that the items leave out
 * @property {ToolChange[]} tools
 * @property {boolean} several configurations are shown
 */

/**
 * Each configuration has amounts of its own, with those that are exact before times. Equal reasons share a line.
 * @param {NewsItem[]} items about one test
 * @param {boolean} several configurations are shown
 */
function newsEntry(items, several) {
    const isTime = (/** @type {NewsItem} */ {metric}) => Number(metric !== undefined && OUTLINE.metrics[metric].isTime);
    items.sort((a, b) => Number(b.regression) - Number(a.regression) || isTime(a) - isTime(b));
    const groups = [...groupBy(items, item => item.metric === undefined ? markReason(item) : item).values()];
    const lines = groups.slice(0, NEWS_LINES_PER_TEST).map(group => {
        const {track, metric, before, after} = group[0];
        const where = several && (group.length > 1 ? formatPlural(group.length, 'configuration') : track.label);
        const [amount, what] = metric !== undefined && before && after ?
            [markRatio(after / before), markLevels(metric, before, after)] : [null, markReason(group[0])];
        return html('div', {class: 'entry', title: group.map(item => item.track.label).join('\n')},
            html('span', 'dim brief', markDotted(where, what)), amount);
    });
    return html('li', '', markTestLink(items[0].test, items[0].track, placeRun(items[0])), lines,
        groups.length > lines.length && html('div', 'dim brief', `and ${groups.length - lines.length} more`));
}

/**
 * @param {News} news
 * @param {{key: string, title: string}} kind
 * @param {number} limit of tests
 */
function newsOfKind({run, against, items, count, several}, {key, title}, limit) {
    const look = NEWS_KINDS.get(key);
    if (!look || !count(key))
        return null;
    const groups = groupBy(items.filter(({kind}) => kind === key).sort(compareOrder), item => item.test);
    const all = routeLink('compare', {a: against.id, b: run.id, kind: key});
    return html('div', {'class': 'news', 'data-kind': key},
        html('h3', '', markDisc(look), title, html('a', {href: all}, formatPlural(count(key), 'result'))),
        html('ul', '', [...groups.values()].slice(0, limit).map(group => newsEntry(group, several))));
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

/** @param {ToolChange[]} changes */
function newsOfTools(changes) {
    const lines = groupBy(changes, change => `${(change[1] || change[0] || {}).role}: ${newsToolChange(change)}`);
    return lines.size > 0 && html('div', 'news', html('h3', '', 'Tools'),
        html('ul', '', [...lines].map(([text, [tools]]) =>
            html('li', {class: 'dim wrap', title: tools.map(tool => tool ? tool.command : '').join('\n')}, text))));
}

/**
 * A difference that turned out to last is given the figure that it has everywhere else.
 * @param {News} news
 * @param {number} limit of tests in each list
 */
async function newsCard(news, limit) {
    const {run, against} = news;
    const findChange = await changesFinder([run]);
    const items = news.items.map(item => {
        const change = item.metric !== undefined && findChange(item, item.test, item.metric);
        return change ? {...item, before: change.before, after: change.after} : item;
    });
    const lists = present(OUTLINE.kinds.map(kind => newsOfKind({...news, items}, kind, limit)));
    const since = `since run ${against.id}${against.machine === run.machine ? '' : ` on ${against.machine}`}`;
    const problems = runProblems(run).length > 0;
    return domCard(`What changed in run ${run.id}`,
        markDotted(html('a', {href: routeLink('compare', {a: against.id, b: run.id})}, since),
            run.revision && against.revision && markRange(against, run)),
        run.selection && html('p', 'note', 'It ran only ', html('code', '', run.selection)),
        problems && html('p', 'note', 'It is broken, so this says nothing of the tests that it did not run.'),
        lists.length ? lists : !problems && html('p', 'note', 'No new failure, fix or change beyond noise.'),
        newsOfTools(news.tools));
}

/**
 * The last runs of the tracks, and where those were only partial, the runs that they add to. The newest are first.
 * @param {TrackState[]} states
 * @param {number} limit of tests in each list
 */
async function newsCards(states, limit) {
    const all = states.flatMap(({track, standing}) => standing.comparisons.map(each => ({track, ...each})))
        .sort((a, b) => b.track.runs[b.position] - a.track.runs[a.position]);
    const cards = [...groupBy(all, each => `${placeRun(each).id} ${each.against}`).values()].map(group => newsCard({
        run: placeRun(group[0]),
        against: runFind(String(group[0].against)),
        items: group.flatMap(({track, position, differences}) => differences.map(each => ({...each, track, position}))),
        count: kind => sum(group.map(({counts}) => counts[kind])),
        tools: group.flatMap(({tools}) => tools),
        several: states.length > 1,
    }, limit));
    return cards.length ? Promise.all(cards) :
        domCard('What changed', null, html('p', 'empty', 'There is no earlier run to compare with.'));
}
