// Which tests the list shows, and in what order.
'use strict';

/** @typedef {{test: string, results: Result[]}} Row a test, with a result for each configuration that has one */
/**
 * What the overview says of some results.
 * @typedef {object} Notes
 * @property {Difference[]} differences
 * @property {number} flakes
 * @property {StandingFinding | null} finding
 * @property {boolean} isNew
 */
/** @typedef {(test: string, result: Result) => Notes} NoteFinder */

/** @type {['suite' | 'arch' | 'optset' | 'toolchain' | 'machine', string][]} */
const SEARCH_FACETS = [
    ['suite', 'suite'], ['arch', 'architecture'], ['optset', 'opt set'], ['toolchain', 'compiler'],
    ['machine', 'machine'],
];
/** @type {Notes} */
const SEARCH_NO_NOTES = {differences: [], flakes: 0, finding: null, isNew: false};

/**
 * The tests, by name. Of several results in one track, a test keeps the first.
 * @param {Place[]} places those of a track come together
 * @param {boolean} withGone also the tests that have no result there
 */
async function searchRows(places, withGone) {
    const [steps] = await Promise.all([Promise.all(places.map(place => resultsLoad(place))), namesLoad()]);
    /** @type {Map<number, Row>} */
    const rows = new Map();
    if (withGone)
        RESULTS_NAMES.forEach((names, key) => names.forEach((test, offset) =>
            test && rows.set(key * OUTLINE.names.width + offset, {test, results: []})));
    for (const step of steps)
        step.ids.forEach((id, index) => {
            const row = rows.get(id) || {test: nameOf(id), results: []};
            if (!row.results.length)
                rows.set(id, row);
            if (!row.results.length || row.results[row.results.length - 1].track !== step.place.track)
                row.results.push(new Result(step, index));
        });
    return [...rows.values()].sort((a, b) => a.test < b.test ? -1 : 1);
}

/**
 * @param {TrackState[]} states
 * @returns {NoteFinder}
 */
function searchNotes(states) {
    const byTrack = new Map(states.map(({track, standing, isNew}) => {
        /** @type {Map<string, Notes>} */
        const notes = new Map();
        const of = (/** @type {string} */ test) => {
            const own = notes.get(test) || {...SEARCH_NO_NOTES, differences: []};
            notes.set(test, own);
            return own;
        };
        standing.comparisons.flatMap(each => each.differences).forEach(each => of(each.test).differences.push(each));
        standing.flakes.forEach(([test, flakes]) => of(test).flakes = flakes);
        standing.findings.forEach(finding => Object.assign(of(finding.test), {finding, isNew: isNew(finding)}));
        return [track, notes];
    }));
    return (test, {track}) => {
        const notes = byTrack.get(track);
        return notes && notes.get(test) || SEARCH_NO_NOTES;
    };
}

/**
 * The choices of `show`, by value.
 * @param {boolean} withNotes
 */
function searchShows(withNotes) {
    /** @type {Map<string, {title: string, accepts: (result: Result, notes: Notes) => boolean}>} */
    const shows = new Map();
    shows.set('', {title: 'Any result', accepts: () => true});
    shows.set('unexpected',
        {title: 'Unexpected results', accepts: ({verdict, run}) => verdictSeverity(verdict, run) > SEVERITY.good});
    if (withNotes) {
        shows.set('flakiest', {title: 'Ever flaky', accepts: (_, {flakes}) => flakes > 0});
        shows.set('still_failing', {title: 'Still failing', accepts: ({verdict}, {isNew}) =>
            OUTLINE.verdicts[verdict].failed && !isNew});
        for (const {key, title} of OUTLINE.kinds.filter(kind => NEWS_KINDS.has(kind.key) && kind.key !== KIND.lost))
            shows.set(key, {title, accepts: (_, {differences}) => differences.some(({kind}) => kind === key)});
    }
    OUTLINE.verdicts.forEach(({name}, verdict) =>
        shows.set(name, {title: name, accepts: result => result.verdict === verdict}));
    return shows;
}

/**
 * Higher comes first.
 * @param {URLSearchParams} parameters
 * @returns {(result: Result, notes: Notes) => number}
 */
function searchRanking(parameters) {
    const metric = OUTLINE.metrics.findIndex(({name}) => name === parameters.get('sort'));
    if (metric >= 0)
        return result => result.value(metric) || 0;
    if (parameters.get('show') === 'flakiest')
        return (_, {flakes}) => flakes;
    return ({verdict, run}, {isNew}) => verdictSeverity(verdict, run) * 2 + Number(isNew);
}

/**
 * The rows that match, each with the result that ranks highest; a test that is gone has none.
 * @param {Row[]} rows
 * @param {Track[]} tracks
 * @param {NoteFinder} notesOf
 * @param {URLSearchParams} parameters
 */
function searchFilter(rows, tracks, notesOf, parameters) {
    const chosen = new Set(tracks);
    const show = searchShows(true).get(parameters.get('show') || '');
    const matches = wordMatcher(parameters.get('q'));
    const rankOf = searchRanking(parameters);
    const withGone = !parameters.get('show') && tracks.length === TRACKS.length;
    const found = [];
    for (const row of rows) {
        /** @type {Result | null} */
        let lead = null;
        let rank = -1;
        for (const result of row.results) {
            const notes = notesOf(row.test, result);
            if (chosen.has(result.track) && show && show.accepts(result, notes) && rankOf(result, notes) > rank &&
                matches(() => result.reason ? `${row.test} ${markReason(result)}` : row.test))
                [lead, rank] = [result, rankOf(result, notes)];
        }
        if (lead || (withGone && !row.results.length && matches(() => row.test)))
            found.push({row, lead, rank});
    }
    return parameters.get('sort') === 'name' ? found : found.sort((a, b) => b.rank - a.rank);
}
