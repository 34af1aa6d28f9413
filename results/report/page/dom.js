// Builds elements. Strings only ever become text nodes and attribute values, so users' text cannot be markup.
'use strict';

/** @typedef {Record<string, string | number | boolean | null>} Attributes */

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
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes a string is the class
 * @param {Content} content
 */
function domFill(element, attributes, content) {
    for (const [name,
        value] of Object.entries(typeof attributes === 'string' ? {class: attributes || null} : attributes))
        if (value !== null && value !== false)
            element.setAttribute(name, String(value));
    domAppend(element, content);
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {Content[]} content
 */
function html(tag, attributes = '', ...content) {
    return domFill(document.createElement(tag), attributes, content);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes | string} attributes
 * @param {Content[]} content
 */
function svg(tag, attributes, ...content) {
    return domFill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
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
 * A table that scrolls sideways on a narrow screen.
 * @param {(string | HTMLElement)[]} headings
 * @param {Content} rows
 */
function domTable(headings, rows) {
    const cells = headings.map(heading => typeof heading === 'string' ? html('th', '', heading) : heading);
    return html('div', 'scroll',
        html('table', 'list', html('thead', '', html('tr', '', cells)), html('tbody', '', rows)));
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
        const page = items.slice(shown, shown + pageSize);
        domAppend(holder, page.map(render));
        shown += page.length;
        button.hidden = shown === items.length;
        button.textContent = `Show more (${formatCount(items.length - shown)} left)`;
    };
    button.onclick = showMore;
    showMore();
    return button;
}

/**
 * A drop-down list.
 * @param {string} label
 * @param {string[][]} choices values with their titles
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
function domSelect(label, choices, chosen, choose) {
    const select = html('select', {'aria-label': label},
        choices.map(([value, title]) => html('option', {value, selected: value === chosen}, title)));
    select.onchange = () => choose(select.value);
    return select;
}
