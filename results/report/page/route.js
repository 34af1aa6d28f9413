// The address holds all that a page shows, as #PAGE?NAME=VALUE, so that every view can be reloaded and shared.
'use strict';

/**
 * Empty values are left out.
 * @param {string} page
 * @param {Record<string, string | number | null>} values
 */
function routeLink(page, values = {}) {
    const query = String(new URLSearchParams(
        Object.entries(values).filter(([, value]) => value).map(([name, value]) => [name, String(value)])));
    return `#${page}${query && '?'}${query.replace(/%(2F|2C|3A)/g, decodeURIComponent)}`;
}

function routeRead() {
    const [page, ...query] = location.hash.slice(1).split('?');
    return {page: page || 'overview', parameters: new URLSearchParams(query.join('?'))};
}

/**
 * This page with other values.
 * @param {URLSearchParams} parameters
 * @param {Record<string, string | number | null>} values
 */
function routeVary(parameters, values) {
    return routeLink(routeRead().page, {...Object.fromEntries(parameters), ...values});
}

/**
 * Controls that record their choice in the address and call `draw`. They stay in place, and so keep the focus.
 * @param {URLSearchParams} parameters
 * @param {() => void} draw
 */
function routeControls(parameters, draw) {
    const chooser = (/** @type {string} */ name) => (/** @type {string} */ value) => {
        parameters.set(name, value);
        history.replaceState(history.state, '', routeVary(parameters, {}));
        draw();
    };
    return {
        /**
         * @param {string} name
         * @param {string} label
         * @param {string[][]} choices
         */
        select: (name, label, choices, preset = '') =>
            domSelect(label, choices, parameters.get(name) || preset, chooser(name)),
        /** @param {string} placeholder */
        search(placeholder) {
            const box = html('input', {
                'id': 'search', 'type': 'search', 'value': parameters.get('q'), 'aria-label': 'Search', placeholder,
                'spellcheck': 'false', 'autocomplete': 'off',
            });
            box.oninput = () => chooser('q')(box.value);
            return box;
        },
    };
}

/**
 * @param {string} test
 * @param {Track} [track]
 * @param {Run} [run] by default, the latest that has the test
 */
function routeToTest(test, track, run) {
    return routeLink('test', {name: test, config: track ? track.key : '', run: run ? run.id : ''});
}

/** @param {Track} track */
function routeToTrack(track) {
    return routeLink('configuration', {config: track.key});
}

/** @param {Run} run */
function routeToRun(run) {
    return routeLink('run', {id: run.id});
}

/**
 * The page of the revisions after one run's and up to another's, or null.
 * @param {Run} from
 * @param {Run} to
 */
function routeToRange(from, to) {
    const pattern = OUTLINE.revisionUrl;
    if (!pattern || !/^https?:\/\//i.test(pattern) || !from.revision || !to.revision || from.revision === to.revision)
        return null;
    return pattern.replace(/\{(from|to)\}/g, (_, end) => encodeURIComponent((end === 'to' ? to : from).revision || ''));
}

/**
 * The configuration that the address names, if it names one.
 * @param {URLSearchParams} parameters
 */
function routeTrack(parameters) {
    const key = parameters.get('config');
    const track = TRACKS.find(candidate => candidate.key === key);
    if (key && !track)
        throw new Error(`This report has no configuration ${key}.`);
    return track;
}

/**
 * Likewise the run.
 * @param {URLSearchParams} parameters
 */
function routeRun(parameters) {
    const name = parameters.get('run');
    return name ? runFind(name) : undefined;
}
