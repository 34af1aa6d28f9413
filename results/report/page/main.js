// Shows the page that the address names.
'use strict';

const MAIN_VIEWS = new Map([
    ['overview', overviewView], ['configuration', configurationView], ['tests', testsView], ['test', testView],
    ['changes', timelineView], ['runs', runsView],
]);

/** @param {ReturnType<typeof routeRead>} route */
async function mainRender({page, parameters}) {
    try {
        const view = MAIN_VIEWS.get(page);
        if (!view)
            throw new Error(`This report has no page ${page}.`);
        return await view(parameters);
    } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        return {title: 'Not found', content: html('p', {class: 'alert', role: 'alert'}, message)};
    }
}

async function mainShow() {
    const main = domFind('main');
    const address = location.hash;
    const route = routeRead();
    main.setAttribute('aria-busy', 'true');
    const {title, content} = await mainRender(route);
    if (address !== location.hash)
        return;
    // Choosing another configuration of a test keeps the reader's place.
    const subject = `${route.page} ${route.parameters.get('name')}`;
    const staying = route.page === 'test' && main.dataset.subject === subject;
    main.dataset.subject = subject;
    domReplace(main, content);
    main.setAttribute('aria-busy', 'false');
    document.title = `${title} · tcrun`;
    for (const link of document.querySelectorAll('nav a'))
        link.setAttribute('aria-current', link.getAttribute('href') === routeLink(route.page) ? 'page' : 'false');
    (staying && domFind('.chosen .stop') || main).focus({preventScroll: true});
    if (!staying)
        scrollTo(0, 0);
}

domFind('#version').textContent = `tcrun ${OUTLINE.version}`;
controlsInstall();
addEventListener('hashchange', mainShow);
mainShow();
