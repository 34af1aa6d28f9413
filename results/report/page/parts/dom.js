// Builds elements. Strings only ever become text nodes and attribute values, so users' text cannot be markup.
'use strict';

/** @typedef {Record<string, string | number | boolean | null>} Attributes */

const DOM_LONGEST_PAGE = 1000;

/**
 * @param {Element} element
 * @param {Content} content
 */
function domAppend(element, content) {
    if (Array.isArray(content))
        content.forEach(item => domAppend(element, item));
    else if (content)
        element.append(content);
}

/**
 * @param {Element} element
 * @param {Content} content
 */
function domReplace(element, content) {
    element.replaceChildren();
    domAppend(element, content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes a string is the class
 * @param {Content[]} content
 */
function html(tag, attributes = '', ...content) {
    const element = document.createElement(tag);
    const named = typeof attributes === 'string' ? {class: attributes || null} : attributes;
    for (const [name, value] of Object.entries(named))
        if (value !== null && value !== false)
            element.setAttribute(name, String(value));
    domAppend(element, content);
    return element;
}

/**
 * An element that index.html has.
 * @param {string} selector
 */
function domFind(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {Content} title
 * @param {Content} aside
 * @param {Content[]} content
 */
function domCard(title, aside, ...content) {
    return html('section', 'card', html('header', '', html('h2', '', title), aside && html('div', 'aside', aside)),
        content);
}

/**
 * @param {Content} title
 * @param {Content[]} facts
 */
function domHeading(title, ...facts) {
    return html('div', 'heading', html('h1', '', title),
        html('p', 'facts', facts.filter(Boolean).map(fact => html('span', '', fact))));
}

/**
 * Shows a long list a page at a time.
 * @template T
 * @param {T[]} items
 * @param {number} pageSize
 * @param {HTMLElement} holder
 * @param {(item: T) => Content} render
 * @returns {HTMLElement} the button for more, to be put after the holder
 */
function domPaged(items, pageSize, holder, render) {
    const button = html('button', {type: 'button', class: 'more'});
    let shown = 0;
    const showMore = () => {
        // Each page is as long as all before it, so that the end of a long list can be reached.
        const page = items.slice(shown, shown + Math.min(Math.max(pageSize, shown), DOM_LONGEST_PAGE));
        domAppend(holder, page.map(render));
        shown += page.length;
        button.hidden = shown === items.length;
        button.textContent = `Show more (${formatCount(items.length - shown)} left)`;
    };
    button.onclick = () => {
        const count = holder.children.length;
        showMore();
        const next = holder.children[count].querySelector('.stop, summary, a');
        if (next instanceof HTMLElement)
            next.focus({preventScroll: true});
    };
    showMore();
    return button;
}

/**
 * A table, a page at a time. On a narrow screen its rows wrap, and a number carries its column's heading.
 * @template T
 * @param {(string | HTMLElement | false)[]} headings none for a table that needs none
 * @param {T[]} items
 * @param {(item: T) => HTMLTableRowElement} render
 */
function domTable(headings, items, render, pageSize = 100) {
    const cells = headings.flatMap(heading =>
        heading === false ? [] : typeof heading === 'string' ? html('th', '', heading) : heading);
    const body = html('tbody');
    const more = domPaged(items, pageSize, body, item => {
        const row = render(item);
        cells.forEach((heading, column) => row.cells[column].dataset.heading = heading.textContent || '');
        return row;
    });
    const head = cells.length > 0 && html('thead', '', html('tr', '', cells));
    return [html('div', 'scroll', html('table', 'list', head, body)), more];
}

/**
 * A drop-down list. A choice that it lacks is added, so that it never shows another than the one in force.
 * @param {string} label
 * @param {string[][]} choices values with their titles
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
function domSelect(label, choices, chosen, choose) {
    const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
    const select = html('select', {'aria-label': label, 'data-key': label},
        all.map(([value, title]) => html('option', {value, selected: value === chosen}, title)));
    select.onchange = () => choose(select.value);
    return select;
}

/**
 * Copies the text of an element.
 * @param {HTMLElement} source
 */
function domCopyButton(source) {
    const button = html('button', {type: 'button', class: 'small'}, 'Copy');
    // A page served over plain HTTP has no clipboard; the text is then left selected.
    button.onclick = async () => {
        try {
            await navigator.clipboard.writeText(source.textContent || '');
            button.textContent = 'Copied';
        } catch (error) {
            /** @type {Selection} */ (getSelection()).selectAllChildren(source);
            button.textContent = 'Selected';
        }
    };
    return button;
}
