// Reads the columns that column.h packs; the format is described there.
'use strict';

const UNPACK_LAST_DIGIT = '('.charCodeAt(0);
const UNPACK_OTHER_DIGIT = ']'.charCodeAt(0);

/**
 * Calls `take` with the index of each value and its difference from its base, and returns how many places there were.
 * @param {PackedColumn} text
 * @param {(index: number, difference: number) => void} take
 */
function unpackDifferences(text, take) {
    let at = 0;
    const read = () => {
        let number = 0;
        for (let scale = 1; at < text.length; scale *= 32) {
            const code = text.charCodeAt(at++);
            if (code < UNPACK_OTHER_DIGIT)
                return number + scale * (code - UNPACK_LAST_DIGIT);
            number += scale * (code - UNPACK_OTHER_DIGIT);
        }
        return number;
    };
    let index = 0;
    let token = 0;
    while (at < text.length) {
        const next = read();
        const end = index + (next === 1 ? read() : 1);
        token = next === 1 ? token : next;
        for (; token && index < end; index++)
            take(index, token % 2 ? (1 - token) / 2 : (token - 2) / 2);
        index = end;
    }
    return index;
}

/**
 * A column in which each value is the base of the next. Where there is no value, the array has a hole.
 * @param {PackedColumn} text
 */
function unpackColumn(text) {
    /** @type {number[]} */
    const values = [];
    let value = 0;
    unpackDifferences(text, (index, difference) => values[index] = value += difference);
    return values;
}
