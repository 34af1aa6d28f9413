// Loads data scripts on demand, each once.
'use strict';

const DATA_FOLDER = new URL('.', /** @type {HTMLScriptElement} */ (document.currentScript).src);
/** @type {Map<string, unknown>} */
const DATA_RECEIVED = new Map();
/** @type {Map<string, Promise<unknown>>} */
const DATA_REQUESTED = new Map();

/**
 * Every data script calls this.
 * @param {string} name
 * @param {unknown} value
 */
function receive(name, value) {
    DATA_RECEIVED.set(name, value);
}

/** @param {string} name */
function dataLoad(name) {
    const request = DATA_REQUESTED.get(name) || new Promise((resolve, reject) => {
        const script = document.createElement('script');
        script.src = new URL(`data-${name}.js`, DATA_FOLDER).href;
        script.onload = script.onerror = () => {
            script.remove();
            if (DATA_RECEIVED.has(name)) {
                resolve(DATA_RECEIVED.get(name));
                return;
            }
            DATA_REQUESTED.delete(name);
            reject(new Error(`Cannot load data-${name}.js. If the report has been written again, reload the page.`));
        };
        document.head.append(script);
    });
    DATA_REQUESTED.set(name, request);
    return request;
}

/**
 * One item of an array that is cut into scripts.
 * @param {string} name
 * @param {number[]} starts
 * @param {number} index
 */
async function dataItem(name, starts, index) {
    const chunk = starts.filter(start => start <= index).length - 1;
    return /** @type {unknown[]} */ (await dataLoad(`${name}-${chunk}`))[index - starts[chunk]];
}

/** @param {Track} track */
function dataTests(track) {
    return /** @type {Promise<TrackTests>} */ (dataLoad(`tests-${track.index}`));
}

function dataTimeline() {
    return /** @type {Promise<Timeline>} */ (dataLoad('timeline'));
}

/**
 * Null if the track never ran the test.
 * @param {Track} track
 * @param {string} test
 */
async function dataSeries(track, test) {
    const {names, seriesStarts} = await dataTests(track);
    const index = names.indexOf(test);
    if (index < 0)
        return null;
    return unpackSeries(/** @type {PackedSeries} */ (await dataItem(`series-${track.index}`, seriesStarts, index)),
        track.runs.length);
}

/**
 * @param {Track} track
 * @param {NewestResult} result
 */
async function dataDetails(track, result) {
    const {results, detailStarts} = await dataTests(track);
    return /** @type {Details} */ (await dataItem(`details-${track.index}`, detailStarts, results.indexOf(result)));
}
