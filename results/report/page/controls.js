// The keyboard, and the buttons that every page has.
'use strict';

const CONTROLS_THEME_KEY = 'tcrun-theme';

/**
 * Browsers may refuse storage to a page at file://; the choice then lasts until it is reloaded.
 * @param {string} [theme] to store
 */
function controlsStoredTheme(theme) {
    try {
        if (theme)
            localStorage.setItem(CONTROLS_THEME_KEY, theme);
        return localStorage.getItem(CONTROLS_THEME_KEY);
    } catch (error) {
        return null;
    }
}

function controlsSwitchTheme() {
    const root = document.documentElement;
    root.dataset.theme = getComputedStyle(root).colorScheme === 'dark' ? 'light' : 'dark';
    controlsStoredTheme(root.dataset.theme);
    chartRepaintAll();
}

/** @param {boolean} here the search box of this page will do, if it has one */
async function controlsFind(here = true) {
    if (!here || !document.getElementById('search')) {
        history.pushState(null, '', routeLink('tests'));
        await mainShow();
    }
    const box = document.getElementById('search');
    if (box instanceof HTMLInputElement) {
        box.focus();
        box.select();
    }
}

/** @returns {HTMLElement[]} the links that j and k stop at */
function controlsStops() {
    return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.stop'))]
        .filter(stop => !stop.closest('details:not([open])'));
}

/** @param {number} step */
function controlsMove(step) {
    const stops = controlsStops();
    const next = stops[Math.max(0, stops.findIndex(stop => stop === document.activeElement) + step)];
    if (next)
        next.focus();
}

/**
 * @param {Element | null} focused
 * @returns {Map<string, () => unknown>} what keys do while that has the focus
 */
function controlsActions(focused) {
    if (focused instanceof HTMLInputElement) {
        return new Map([
            ['ArrowDown', () => controlsMove(1)], ['Escape', () => domFind('main').focus({preventScroll: true})],
            ['Enter', () => controlsStops().slice(0, 1).forEach(stop => stop.click())],
        ]);
    }
    if (focused instanceof HTMLSelectElement || domFind('main[aria-busy=true]'))
        return new Map();
    const actions = new Map(/** @type {[string, () => unknown][]} */ ([
        ['/', controlsFind], ['t', controlsSwitchTheme], ['j', () => controlsMove(1)], ['k', () => controlsMove(-1)],
    ]));
    if (focused && focused.matches('.stop'))
        actions.set('ArrowDown', () => controlsMove(1)).set('ArrowUp', () => controlsMove(-1));
    document.querySelectorAll('nav a').forEach((link, index) =>
        actions.set(String(index + 1), () => /** @type {HTMLElement} */ (link).click()));
    return actions;
}

function controlsInstall() {
    const theme = controlsStoredTheme();
    if (theme)
        document.documentElement.dataset.theme = theme;
    domFind('#theme').onclick = controlsSwitchTheme;
    matchMedia('(prefers-color-scheme: dark)').onchange = chartRepaintAll;
    domFind('#find').onclick = () => controlsFind(routeRead().page === 'tests');
    document.onkeydown = event => {
        const action = controlsActions(document.activeElement).get(event.key);
        if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing)
            return;
        event.preventDefault();
        action();
    };
}
