// Numbers, times and runs as text.
'use strict';

const FORMAT_COUNT = new Intl.NumberFormat('en-US');

/** @param {number} count */
function formatCount(count) {
    return FORMAT_COUNT.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function formatPlural(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} text */
function formatCapital(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Rounds down, so that only all of them is 100%.
 * @param {number | null} rate
 */
function formatRate(rate) {
    return rate === null ? '–' : `${Math.floor(rate * 10000 + 1e-7) / 100}%`;
}

/**
 * A ratio as a signed percentage.
 * @param {number} ratio
 */
function formatRatio(ratio) {
    if (!Number.isFinite(ratio))
        return 'from 0';
    const percent = Math.abs(ratio - 1) * 100;
    if (percent < 1e-6)
        return '0%';
    const digits = percent < 0.1 ? Number(percent.toPrecision(1)) : percent.toFixed(percent < 100 ? 1 : 0);
    return `${ratio > 1 ? '+' : '−'}${digits}%`;
}

/**
 * @param {number} metric
 * @param {number} value NaN for none; times are in thousandths of the unit that their name ends in
 */
function formatMetric(metric, value) {
    const {name} = OUTLINE.metrics[metric];
    if (Number.isNaN(value))
        return '–';
    if (name.endsWith('memory_bytes'))
        return `${(value / 2 ** 20).toFixed(1)} MiB`;
    if (!/_[mn]s$/.test(name))
        return formatCount(Math.round(value)) + (name.endsWith('_bytes') ? ' B' : '');
    const units = name.endsWith('_ns') ? ['ns', 'µs', 'ms', 's'] : ['ms', 's'];
    const steps = units.filter((_, index) => index && value >= 1e3 ** (index + 1)).length;
    const [scaled, unit] = [value / 1e3 ** (steps + 1), units[steps]];
    return `${scaled.toFixed(scaled < 1 ? 3 : scaled < 10 ? 2 : 1)} ${unit}`;
}

/** @param {number} metric */
function formatMetricTitle(metric) {
    return formatCapital(OUTLINE.metrics[metric].title);
}

/** @param {number | null} seconds */
function formatDuration(seconds) {
    if (seconds === null)
        return '–';
    const minutes = Math.floor(seconds / 60);
    if (minutes >= 60)
        return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
    return minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

/** @param {Run} run */
function formatStarted(run) {
    return run.started.replace(/T(\d\d:\d\d).*/, ' $1 UTC');
}

/**
 * Short enough for an axis.
 * @param {Run} run
 */
function formatRevision(run) {
    if (!run.revision)
        return `run ${run.id}`;
    const characters = [...run.revision.replace(/^([0-9a-f]{10})[0-9a-f]{22,}$/, '$1')];
    return characters.length > 14 ? `${characters.slice(0, 13).join('')}…` : characters.join('');
}

/** @param {Run} run */
function formatRun(run) {
    return run.revision ? `${formatRevision(run)} (run ${run.id})` : formatRevision(run);
}

/** @param {string} word */
function formatShellWord(word) {
    return /^[\w./+=:,@-]+$/.test(word) ? word : `'${word.replace(/'/g, '\'\\\'\'')}'`;
}
