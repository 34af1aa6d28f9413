// Which tests the list shows, and in what order.
'use strict';

/**
 * A test in one configuration. The result is null if the newest run lacks it.
 * @typedef {object} Entry
 * @property {Track} track
 * @property {NewestResult | null} result
 * @property {string[]} kinds of difference
 * @property {number} flakes
 * @property {Run | null} failingSince
 */
/** @typedef {{test: string, lowered: string, entries: Entry[]}} Row */

/** @type {['suite' | 'arch' | 'optset' | 'machine', string][]} */
const SEARCH_FACETS = [['suite', 'suite'], ['arch', 'architecture'], ['optset', 'opt set'], ['machine', 'machine']];

/**
 * @param {Track} track
 * @param {TrackTests} tests
 */
function searchEntries(track, {names, results, differences, flakes, failures}) {
    /** @type {Map<string, Entry>} */
    const entries = new Map();
    const entryOf = (/** @type {string} */ test) => {
        const entry = entries.get(test) || {track, result: null, kinds: [], flakes: 0, failingSince: null};
        entries.set(test, entry);
        return entry;
    };
    names.forEach(entryOf);
    results.forEach(result => entryOf(result[0]).result = result);
    differences.forEach(([test, kind]) => entryOf(test).kinds.push(kind));
    flakes.forEach(([test, count]) => entryOf(test).flakes = count);
    failures.forEach(([test, position]) => entryOf(test).failingSince = trackRun(track, position));
    return entries;
}

/**
 * Every test that the tracks ever ran, by name.
 * @param {Track[]} tracks
 * @returns {Promise<Row[]>}
 */
async function searchRows(tracks) {
    const all = (await Promise.all(tracks.map(dataTests))).flatMap((tests, i) => [...searchEntries(tracks[i], tests)]);
    return [...groupBy(all, ([test]) => test)]
        .map(([test, group]) => ({test, lowered: test.toLowerCase(), entries: group.map(([, entry]) => entry)}))
        .sort((a, b) => a.test < b.test ? -1 : 1);
}

/** @param {Entry} entry */
function searchSeverity({track, result}) {
    return result ? verdictSeverity(result[1], track.last) : SEVERITY.good;
}

/**
 * The choices of `show`, by value.
 * @returns {Map<string, {title: string, accepts: (entry: Entry) => boolean}>}
 */
function searchShows() {
    /** @type {ReturnType<typeof searchShows>} */
    const shows = new Map();
    shows.set('', {title: 'Any result', accepts: () => true});
    shows.set('unexpected', {title: 'Unexpected results', accepts: entry => searchSeverity(entry) > SEVERITY.good});
    shows.set('flakiest', {title: 'Ever flaky', accepts: entry => entry.flakes > 0});
    for (const {key, title} of OUTLINE.kinds)
        shows.set(key, {title, accepts: entry => entry.track.current && entry.kinds.includes(key)});
    OUTLINE.verdicts.forEach(({name}, verdict) =>
        shows.set(name, {title: name, accepts: ({result}) => result !== null && result[1] === verdict}));
    return shows;
}

/**
 * Every word must be in the name or the reason, and no word that follows a minus sign.
 * @param {string} query
 * @returns {(row: Row, entry: Entry) => boolean}
 */
function searchMatcher(query) {
    const terms = query.toLowerCase().split(/\s+/).filter(word => word && word !== '-')
        .map(word => ({wanted: word[0] !== '-', word: word.replace(/^-/, '')}));
    return ({lowered}, {result}) => terms.every(({wanted, word}) =>
        wanted === (lowered.includes(word) ||
            Boolean(result && result[3] && markReason(result).toLowerCase().includes(word))));
}

/**
 * Higher comes first.
 * @param {URLSearchParams} parameters
 * @returns {(entry: Entry) => number}
 */
function searchRanking(parameters) {
    const metric = OUTLINE.metrics.findIndex(({name}) => name === parameters.get('sort'));
    if (metric >= 0)
        return ({result}) => result && result[4][metric] || 0;
    if (parameters.get('sort') === 'name')
        return () => 0;
    if (parameters.get('show') === 'flakiest')
        return entry => entry.flakes;
    return entry => !entry.result ? -1 : searchSeverity(entry) * 2 + Number(entry.kinds.includes(NEWS_BROKEN));
}

/**
 * The rows that match, each with its entries in the chosen configurations and the one that ranks highest.
 * @param {Row[]} rows
 * @param {Track[]} tracks
 * @param {URLSearchParams} parameters
 */
function searchFilter(rows, tracks, parameters) {
    const chosen = new Set(tracks);
    const {accepts} = searchShows().get(parameters.get('show') || '') || {accepts: () => true};
    const matches = searchMatcher(parameters.get('q') || '');
    const rank = searchRanking(parameters);
    return rows.flatMap(row => {
        const entries = row.entries.filter(entry => chosen.has(entry.track));
        const found = entries.filter(entry => accepts(entry) && matches(row, entry));
        return found.length ? [{test: row.test, entries, lead: found.reduce((a, b) => rank(b) > rank(a) ? b : a)}] : [];
    }).sort((a, b) => rank(b.lead) - rank(a.lead));
}
