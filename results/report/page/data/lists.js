// What arrays lack.
'use strict';

/**
 * @template T
 * @param {T[]} items
 */
function distinct(items) {
    return [...new Set(items)];
}

/**
 * Keeps the order in which keys first appear.
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
    /** @type {Map<K, T[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        const group = groups.get(key);
        if (group)
            group.push(item);
        else
            groups.set(key, [item]);
    }
    return groups;
}

/** @param {number[]} numbers */
function sum(numbers) {
    return numbers.reduce((total, number) => total + number, 0);
}

/**
 * The first of the items that rank highest.
 * @template T
 * @param {T[]} items at least one
 * @param {(item: T) => number} rank
 */
function highest(items, rank) {
    const ranks = items.map(rank);
    return items[ranks.indexOf(ranks.reduce((most, each) => Math.max(most, each)))];
}

/**
 * @template T
 * @param {(T | null | undefined | false)[]} items
 */
function present(items) {
    return /** @type {T[]} */ (items.filter(Boolean));
}

/**
 * How many of the numbers, which are in rising order, are at most `limit`.
 * @param {number[]} numbers
 * @param {number} limit
 */
function countUpTo(numbers, limit) {
    let low = 0;
    for (let high = numbers.length; low < high;) {
        const middle = (low + high) >> 1;
        if (numbers[middle] <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/**
 * Every word must be in the text, and no word that follows a minus sign.
 * @param {string | null} query
 * @returns {(textOf: () => string) => boolean}
 */
function wordMatcher(query) {
    const terms = (query || '').toLowerCase().split(/\s+/).filter(word => word && word !== '-')
        .map(word => ({wanted: word[0] !== '-', word: word.replace(/^-/, '')}));
    return textOf => {
        const text = terms.length ? textOf().toLowerCase() : '';
        return terms.every(({wanted, word}) => wanted === text.includes(word));
    };
}
