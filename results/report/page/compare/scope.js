// Whether a run meant to leave a test out, as in results/compare/scope.c.
'use strict';

/** @type {Record<string, string>} */
const SCOPE_CLASSES = {
    alnum: 'A-Za-z0-9', alpha: 'A-Za-z', blank: ' \\t', cntrl: '\\0-\\x1f\\x7f', digit: '0-9', graph: '!-~',
    lower: 'a-z', print: ' -~', punct: '!-/:-@[-`{-~', space: '\\s', upper: 'A-Z', xdigit: '0-9A-Fa-f',
};
/** @type {Record<string, string>} */
const SCOPE_ANCHORS = {'\\<': '\\b(?=\\w)', '\\>': '\\b(?!\\w)', '\\`': '^', '\\\'': '$'};
/** A bracket expression, an escape, or one character. */
const SCOPE_ATOM = /\[[\^!]?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|./gs;

/** @param {string} brackets a bracket expression of POSIX, in which a backslash is only itself */
function scopeBrackets(brackets) {
    const inside = brackets.slice(1, -1)
        .replace(/\[:(\w+):\]|[\\\]]/g, (all, name) => SCOPE_CLASSES[name] || `\\${all}`);
    return `[${inside}]`;
}

/** @param {string} pattern a POSIX extended one */
function scopeRegExp(pattern) {
    return new RegExp(pattern.replace(SCOPE_ATOM, atom => {
        if (atom.length > 1 && atom[0] === '[')
            return scopeBrackets(atom);
        return SCOPE_ANCHORS[atom] || (/^\\[^\WbBsSwW1-9]$/.test(atom) ? atom[1] : atom);
    }).replace(/\{,(\d*)\}/g, '{0,$1}'));
}

/**
 * Matches a path if the glob matches it, or what follows one of its slashes.
 * @param {string} glob
 */
function scopeGlob(glob) {
    return new RegExp(`(^|/)${glob.replace(SCOPE_ATOM, atom => {
        if (atom.length > 1 && atom[0] === '[')
            return scopeBrackets(atom.replace(/^\[!/, '[^'));
        return atom === '*' ? '.*' : atom === '?' ? '.' : atom.slice(-1).replace(/\W/, '\\$&');
    })}$`);
}

/**
 * An origin is a part of the harness, then "=" and its test, unless that is the whole part.
 * @param {string} origin
 */
function scopeSplit(origin) {
    const at = origin.indexOf('=');
    return {part: at < 0 ? origin : origin.slice(0, at), file: origin.slice(at + 1), hasFile: at >= 0};
}

/**
 * @param {Run} run
 * @param {string} option
 */
function scopeValues(run, option) {
    return run.options.filter(([name]) => name === option).map(([, value]) => value);
}

/** @param {Run} run */
function scopeParts(run) {
    const words = scopeValues(run, '--runtest-flags').flatMap(text => text.match(/(?:'[^']*'|"[^"]*"|\S)+/g) || [])
        .map(word => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
    return [...scopeValues(run, '--exp'), ...words.filter(word => /^(?!-)[^=]*\.exp(=|$)/.test(word))];
}

class Scope {
    /**
     * That of `run`, as far as it bears on the tests of `earlier`.
     * @param {Run} run
     * @param {Run} earlier
     */
    constructor(run, earlier) {
        this.wanted = scopeValues(run, '--filter').map(scopeRegExp);
        this.unwanted = scopeValues(run, '--filter-out').map(scopeRegExp);
        this.arbitrary = run.shard || run.selection.endsWith('--failed');
        this.directories = scopeValues(run, '--dir');
        const before = scopeValues(earlier, '--dir');
        this.otherDirectories =
            before.length !== this.directories.length || before.some(each => !this.directories.includes(each));
        const sameParts = JSON.stringify(scopeParts(run)) === JSON.stringify(scopeParts(earlier));
        this.parts = (sameParts ? [] : scopeParts(run)).map(scopeSplit).map(({part, file, hasFile}) =>
            ({part: scopeGlob(part), files: (hasFile && file || '*').split(' ').map(scopeGlob)}));
    }

    /** @param {string[]} names of one result */
    filtersOut(...names) {
        const matches = (/** @type {RegExp} */ pattern) => names.some(name => pattern.test(name));
        return this.unwanted.some(matches) || (this.wanted.length > 0 && !this.wanted.some(matches));
    }

    /** @param {string} test */
    passesOver(test) {
        return this.arbitrary ||
            (this.otherDirectories && !this.directories.some(each => test.startsWith(each.replace(/\/?$/, '/'))));
    }

    /** @param {string} test */
    leavesOut(test) {
        return this.filtersOut(test) || this.passesOver(test);
    }

    /**
     * If a hosted check's test has other results in the run, only a filter can have left it out.
     * @param {string} check
     * @param {string} origin
     * @param {boolean} testHasRun
     */
    leavesOutCheck(check, origin, testHasRun) {
        const {part, file, hasFile} = scopeSplit(origin);
        const path = hasFile ? file : check.split(' ')[0];
        const hasPart = (testHasRun && hasFile) || !this.parts.length ||
            this.parts.some(each => each.part.test(part) && each.files.some(glob => glob.test(path)));
        return this.filtersOut(check, file) || !hasPart || (!testHasRun && this.passesOver(file));
    }
}
