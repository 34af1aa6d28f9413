// Loads data scripts on demand, each once.
'use strict';

const DATA_FOLDER = new URL('.', /** @type {HTMLScriptElement} */ (document.currentScript).src);
/** @type {WeakMap<Element, unknown>} */
const DATA_RECEIVED = new WeakMap();
/** @type {Map<ScriptName, Promise<any>>} */
const DATA_REQUESTED = new Map();

/**
 * Every data script calls this.
 * @param {unknown} value
 */
function receive(value) {
    DATA_RECEIVED.set(/** @type {Element} */ (document.currentScript), value);
}

/** @param {ScriptName} name */
function dataLoad(name) {
    const request = DATA_REQUESTED.get(name) || new Promise((resolve, reject) => {
        const script = document.createElement('script');
        script.src = new URL(`${name}.js`, DATA_FOLDER).href;
        script.onload = script.onerror = () => {
            script.remove();
            if (DATA_RECEIVED.has(script)) {
                resolve(DATA_RECEIVED.get(script));
                return;
            }
            DATA_REQUESTED.delete(name);
            reject(new Error(`Cannot load ${name}.js. If the report has been written again, reload the page.`));
        };
        document.head.append(script);
    });
    DATA_REQUESTED.set(name, request);
    return request;
}

/**
 * An empty array has no script.
 * @param {ScriptName | null} name
 * @returns {Promise<any[]>}
 */
async function dataList(name) {
    return name ? dataLoad(name) : [];
}

/**
 * @param {Track} track
 * @returns {Promise<Standing>}
 */
function dataStanding(track) {
    return dataLoad(track.standing);
}

/**
 * @param {Run} run
 * @returns {Promise<(Place & {step: Step})[]>} in the order in which they ran
 */
async function dataSteps(run) {
    const places = placesOfRun(run);
    return /** @type {Step[]} */ (await dataLoad(run.steps)).flatMap(step =>
        places.filter(({track}) => track.step === step.id).map(place => ({...place, step})));
}

/** @param {Place} place */
async function dataStep(place) {
    return (await dataSteps(placeRun(place))).filter(({track}) => track === place.track)[0].step;
}

/**
 * Null if the report has no log of that result.
 * @param {Place} place
 * @param {string} test
 * @param {number} verdict
 * @returns {Promise<Details | null>}
 */
async function dataDetails(place, test, verdict) {
    const isPass = verdict === VERDICT.PASS || verdict === VERDICT.UNSUPPORTED;
    const passLogs = isPass && placeRun(place) === place.track.last && (await dataStanding(place.track)).passLogs;
    const index = isPass ? passLogs && await dataLoad(passLogs) : (await dataStep(place)).logs;
    for (const [script, tests] of await dataList(index))
        if (tests.includes(test))
            return (await dataLoad(script))[tests.indexOf(test)];
    return null;
}
