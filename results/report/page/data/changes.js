// The lasting changes that `tcrun trend` found. Every page takes a change's figure from here, if it has one here.
'use strict';

/** @type {Map<ScriptName, Change[]>} */
const CHANGES_UNPACKED = new Map();
/** @type {Change[]} */
const CHANGES_OF_MEANS = TRACKS.flatMap(track => track.changes.map(([metric, previous, position, before, after]) =>
    ({track, test: null, metric, previous, position, before, after})));

/**
 * @param {PackedChanges} packed
 * @returns {Change[]}
 */
function changesUnpack({tests, columns}) {
    const [tracks, names, metrics, previous, positions, before, after] = columns.map(unpackColumn);
    return metrics.map((metric, i) => {
        const scale = OUTLINE.metrics[metric].isTime ? 1000 : 1;
        return {
            track: TRACKS[tracks[i]], test: tests[names[i]], metric, previous: previous[i], position: positions[i],
            before: before[i] / scale, after: after[i] / scale,
        };
    });
}

/**
 * The changes that began in these runs: those of the means, and then those of tests, the largest of a run first.
 * @param {Run[]} runs
 */
async function changesLoad(runs) {
    const wanted = new Set(runs);
    const lists = await Promise.all(distinct(present(runs.map(run => run.changes))).map(async script => {
        const changes = CHANGES_UNPACKED.get(script) || changesUnpack(await dataLoad(script));
        CHANGES_UNPACKED.set(script, changes);
        return changes;
    }));
    return CHANGES_OF_MEANS.concat(...lists).filter(change => wanted.has(placeRun(change)));
}

/**
 * How far a value moved, alike for a rise and a fall.
 * @param {{before: number | null, after: number | null}} levels
 */
function changeSize({before, after}) {
    return before && after ? Math.abs(Math.log(after / before)) : 0;
}

/**
 * Finds the lasting change that a difference between two runs is the start of.
 * @param {Run[]} runs
 * @returns {Promise<(place: Place, test: string | null, metric: number) => Change | undefined>}
 */
async function changesFinder(runs) {
    const byTest = groupBy(await changesLoad(runs), change => change.test);
    return ({track, position}, test, metric) => (byTest.get(test) || [])
        .find(change => change.track === track && change.position === position && change.metric === metric);
}
