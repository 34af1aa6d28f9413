// Reads the columns that series.c packs; the format is described there.
'use strict';

/** @param {string} text */
function unpackTokens(text) {
    const tokens = [];
    let token = 0;
    let scale = 1;
    for (let i = 0; i < text.length; i++) {
        const last = text[i] < ']';
        token += scale * (text.charCodeAt(i) - (last ? '(' : ']').charCodeAt(0));
        scale *= 32;
        if (last) {
            tokens.push(token);
            token = 0;
            scale = 1;
        }
    }
    return tokens;
}

/**
 * @param {string} text
 * @param {number} count
 */
function unpackColumn(text, count) {
    const tokens = unpackTokens(text);
    /** @type {(number | null)[]} */
    const values = [];
    let token = 0;
    let value = 0;
    for (let i = 0; values.length < count && i < tokens.length; i++) {
        let repeats = 1;
        if (tokens[i] === 1)
            repeats = tokens[++i];
        else
            token = tokens[i];
        const difference = token % 2 ? (1 - token) / 2 : (token - 2) / 2;
        while (repeats--)
            values.push(token ? value += difference : null);
    }
    return values;
}

/** @param {number | null} rounded */
function unpackRounded(rounded) {
    if (rounded === null || rounded < 1024)
        return rounded;
    return (512 + rounded % 512) * 2 ** (Math.floor(rounded / 512) - 1);
}

/**
 * @param {PackedSeries} packed
 * @param {number} count of runs
 * @returns {Series}
 */
function unpackSeries([verdicts, code, metrics, changes], count) {
    return {
        verdicts: unpackColumn(verdicts, count),
        code: unpackColumn(code, count),
        metrics: metrics.map((text, metric) =>
            OUTLINE.metrics[metric].exact ? unpackColumn(text, count) : unpackColumn(text, count).map(unpackRounded)),
        changes,
    };
}
