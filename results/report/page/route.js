// The address holds all that a page shows, as #PAGE?NAME=VALUE, so that every view can be reloaded and shared.
'use strict';

/**
 * Empty values are left out.
 * @param {string} page
 * @param {Record<string, string>} values
 */
function routeLink(page, values = {}) {
    const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
    return `#${page}${query && '?'}${query.replace(/%2F/g, '/').replace(/%2C/g, ',')}`;
}

function routeRead() {
    const [page, ...query] = location.hash.slice(1).split('?');
    return {page: page || 'overview', parameters: new URLSearchParams(query.join('?'))};
}

/**
 * Records a choice that the page has already acted on.
 * @param {URLSearchParams} parameters
 * @param {string} name
 * @param {string} value
 */
function routeRemember(parameters, name, value) {
    parameters.set(name, value);
    history.replaceState(null, '', routeLink(routeRead().page, Object.fromEntries(parameters)));
}

/**
 * @param {string} test
 * @param {Track} [track]
 */
function routeToTest(test, track) {
    return routeLink('test', {name: test, config: track ? track.key : ''});
}

/** @param {Track} track */
function routeToTrack(track) {
    return routeLink('configuration', {config: track.key});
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
