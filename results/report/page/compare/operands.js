// Operands such as "12" and "12:O3f,O2b", and which step is set against which.
//
// This folder does what results/compare/ does for two named operands, since a report cannot hold every pair of runs.
// A browser test holds the two to the same answers.
'use strict';

/** @typedef {Awaited<ReturnType<typeof dataSteps>>[number]} RunStep */
/** @typedef {{run: Run, steps: RunStep[]}} Side */
/** @typedef {{before: RunStep | null, after: RunStep | null, tools: ToolChange[]}} StepPair */

/** The fields that two steps may share, the most telling highest. */
const PAIRING =
    {toolchain: 1, build: 2, flags: 4, sandbox: 8, filetype: 16, mattr: 32, optset: 64, arch: 128, suite: 256};
const PAIRING_ALL = sum(Object.values(PAIRING));
const PAIRING_ALIKE = PAIRING_ALL - PAIRING.toolchain - PAIRING.build - PAIRING.flags;
const PAIRING_MAIN = PAIRING.suite | PAIRING.arch | PAIRING.optset;

/** @param {string} operand */
function operandSplit(operand) {
    const [name, ...attributes] = operand.split(':');
    return {name, attributes: attributes.join(':')};
}

/**
 * @param {string} operand
 * @returns {Promise<Side>}
 */
async function operandRead(operand) {
    const {name, attributes} = operandSplit(operand);
    const run = runFind(name);
    if (run.problem)
        throw new Error(`Run ${run.id} did not start, and has no test to compare: ${run.problem}`);
    const wanted = attributes ? attributes.split(',').map(word => word.trim()) : [];
    const steps = (await dataSteps(run)).filter(({track}) => wanted.every(word => track.attributes.includes(word)));
    if (attributes && !steps.length)
        throw new Error(`No configuration of run ${run.id} has all of '${attributes}'.`);
    return {run, steps};
}

/**
 * Within one run, the wider side means the steps that the other does not name.
 * @param {string[]} operands two
 */
async function operandsRead(operands) {
    const [before, after] = await Promise.all(operands.map(operandRead));
    if (before.run === after.run) {
        const [wider, narrower] = before.steps.length > after.steps.length ? [before, after] : [after, before];
        const own = wider.steps.filter(({track}) => !narrower.steps.some(other => other.track === track));
        wider.steps = own.length ? own : wider.steps;
    }
    return {before, after};
}

/**
 * The tool and the board of a DejaGnu step, or null.
 * @param {Track} track
 */
function pairingHosted({optset}) {
    const match = /^check-([^,]*),(.*)$/s.exec(optset);
    return match && {tool: match[1], board: match[2]};
}

/**
 * @param {RunStep} first
 * @param {RunStep} second
 */
function pairingScore({track: a}, {track: b}) {
    // An import of runtest's own .sum has the tool for its suite, and the board for its opt set.
    const isSum = [[a, b], [b, a]].some(([imported, other]) => {
        const hosted = pairingHosted(other);
        return hosted && hosted.tool === imported.suite && hosted.board === imported.optset;
    });
    const fields = /** @type {(keyof PAIRING)[]} */ (Object.keys(PAIRING));
    const isShared = (/** @type {keyof PAIRING} */ field) => field === 'build' ?
        (a.build ? a.build === b.build : a.toolchain === b.toolchain) :
        a[field] === b[field] || (isSum && (field === 'suite' || field === 'optset'));
    return sum(fields.filter(isShared).map(field => PAIRING[field]));
}

/**
 * @param {RunStep} step
 * @param {Side} side
 */
function pairingBest(step, side) {
    return Math.max(0, ...side.steps.map(other => pairingScore(step, other)));
}

/**
 * Those that differ from the step at most in the compiler and its flags.
 * @param {Place} step
 * @param {Place[]} others
 */
function pairingAlike(step, others) {
    return others.filter(({track}) => trackKind(track) === trackKind(step.track));
}

/**
 * @param {Tool[]} before
 * @param {Tool[]} after
 * @returns {ToolChange[]}
 */
function pairingTools(before, after) {
    const roles = before.length && after.length ? distinct([...after, ...before].map(({role}) => role)) : [];
    const find = (/** @type {Tool[]} */ tools, /** @type {string} */ role) => tools.find(t => t.role === role) || null;
    return roles.map(role => /** @type {ToolChange} */ ([find(before, role), find(after, role)]))
        .filter(([a, b]) => JSON.stringify(a) !== JSON.stringify(b));
}

/**
 * The pairs are `alike` if they differ at most in the compiler and its flags.
 * @param {Side} before
 * @param {Side} after
 */
function pairingMatch(before, after) {
    const overall = Math.max(0, ...after.steps.map(step => pairingBest(step, before)));
    const required = overall >= PAIRING_ALIKE ? PAIRING_ALIKE : overall & PAIRING_MAIN;
    /** @type {StepPair[]} */
    const pairs = after.steps.map(step => {
        const best = pairingBest(step, before);
        const fitting = before.steps.filter(other => pairingScore(other, step) === best &&
            (best === PAIRING_ALL || pairingBest(other, after) !== PAIRING_ALL));
        // Of compilers that have all changed their names, the first follows the first.
        const hasRival = pairingAlike(step, placesOfRun(after.run)).length > 1;
        const inPlace = hasRival && pairingAlike(step, before.steps)[pairingAlike(step, after.steps).indexOf(step)];
        const chosen = (best & required) === required &&
            fitting.find(other => fitting.length === 1 || other === inPlace) || null;
        return {before: chosen, after: step, tools: chosen ? pairingTools(chosen.step.tools, step.step.tools) : []};
    });
    for (const step of before.steps.filter(each => !pairs.some(pair => pair.before === each)))
        pairs.push({before: step, after: null, tools: []});
    return {pairs, alike: overall >= PAIRING_ALIKE || !before.steps.length || !after.steps.length};
}
