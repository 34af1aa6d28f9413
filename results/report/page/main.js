// Shows the page that the address names. Pages that were left are kept, so that Back finds them as they were.
'use strict';

const MAIN_VIEWS = new Map([
    ['overview', overviewView], ['configuration', configurationView], ['tests', testsView], ['test', testView],
    ['changes', timelineView], ['runs', runsView], ['run', runView], ['compare', comparisonView],
]);
const MAIN_KEPT_VISITS = 12;

/**
 * @typedef {object} Visit
 * @property {number} id of its entry in the browser's history
 * @property {string} subject going to another address with the same subject keeps the reader's place
 * @property {string} title
 * @property {HTMLElement} content
 * @property {number} scroll
 * @property {HTMLElement | null} focus
 */
/** @type {Visit[]} the one on show is last */
const MAIN_VISITS = [];

/** @param {ReturnType<typeof routeRead>} route */
async function mainRender({page, parameters}) {
    try {
        const view = MAIN_VIEWS.get(page);
        if (!view)
            throw new Error(`This report has no page ${page}.`);
        return await view(parameters);
    } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        return {title: 'Not found', content: [domHeading('Not found'), markAlert(message)]};
    }
}

/**
 * @param {Visit | undefined} last
 * @returns {Promise<Visit>}
 */
async function mainVisit(last) {
    const route = routeRead();
    const {id, scroll} = history.state;
    const {title, content} = await mainRender(route);
    const subject = `${route.page} ${route.parameters.get('name')}`;
    const holder = html('div', '', content);
    const staying = last && last.subject === subject ? last : {scroll: 0, focus: null};
    const key = staying.focus && staying.focus.dataset.key;
    const focus = key ? holder.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
    return {
        id, subject, title, content: holder, scroll: scroll || (focus ? staying.scroll : 0),
        focus: focus instanceof HTMLElement ? focus : null,
    };
}

async function mainShow() {
    const main = domFind('main');
    const last = MAIN_VISITS[MAIN_VISITS.length - 1];
    if (last)
        last.scroll = scrollY;
    if (!history.state)
        history.replaceState({id: Math.random()}, '');
    main.setAttribute('aria-busy', 'true');
    const kept = MAIN_VISITS.find(({id}) => id === history.state.id);
    const visit = kept || await mainVisit(last);
    if (!history.state || history.state.id !== visit.id)
        return;
    MAIN_VISITS.splice(0, Infinity, ...MAIN_VISITS.filter(({id}) => id !== visit.id).slice(-MAIN_KEPT_VISITS), visit);
    domReplace(main, visit.content);
    main.setAttribute('aria-busy', 'false');
    document.title = `${visit.title} · tcrun`;
    const here = routeLink(routeRead().page);
    for (const link of document.querySelectorAll('nav a'))
        link.setAttribute('aria-current', link.getAttribute('href') === here ? 'page' : 'false');
    (visit.focus && visit.focus.isConnected ? visit.focus : main).focus({preventScroll: true});
    scrollTo(0, visit.scroll);
}

function mainInstall() {
    const main = domFind('main');
    history.scrollRestoration = 'manual';
    main.addEventListener('focusin', ({target}) => {
        if (target instanceof HTMLElement && target !== main)
            MAIN_VISITS[MAIN_VISITS.length - 1].focus = target;
    });
    // For a reload, and for the way back from another site.
    addEventListener('scrollend', () => {
        if (history.state && main.getAttribute('aria-busy') === 'false')
            history.replaceState({...history.state, scroll: scrollY}, '');
    });
    // Unlike hashchange, this also comes between two entries that a filter has given the same address.
    addEventListener('popstate', mainShow);
    domFind('#version').textContent = `tcrun ${OUTLINE.version}`;
}

mainInstall();
controlsInstall();
mainShow();
