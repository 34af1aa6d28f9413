// The runs and configurations, and the questions that several pages ask about them.
'use strict';

const OUTLINE = /** @type {Outline} */ (DATA_RECEIVED.get(/** @type {Element} */ (document.getElementById('outline'))));
const SEVERITY = {good: 0, warning: 1, failure: 2, error: 3};
const VERDICT = Object.fromEntries(OUTLINE.verdicts.map(({name}, verdict) => [name, verdict]));
const METRICS = [...OUTLINE.metrics.keys()];
const KIND = {broken: 'new_failures', lost: 'lost_coverage', fixed: 'fixed', worse: 'worse', better: 'better'};
const CURRENT_DAYS = 7;
const NEWEST_RUN = OUTLINE.runs[OUTLINE.runs.length - 1];
const SEVERAL_MACHINES = distinct(OUTLINE.runs.map(run => run.machine)).length > 1;
const TRACKS = modelTracks();
const PLACES_BY_RUN = groupBy(TRACKS.flatMap(track => track.runs.map((_, position) => ({track, position}))), placeRun);

/** @param {TrackSummary} track */
function modelVariant(track) {
    const fellows = OUTLINE.tracks.filter(other => other.suite === track.suite);
    const compilers = distinct(fellows.map(other => other.toolchain));
    return [
        compilers.length > 1 && track.toolchain, track.filetype !== 'obj' && track.filetype, track.sandbox && 'sandbox',
        track.mattr !== 'base' && track.mattr, fellows.some(other => other.flags !== track.flags) && track.flags,
    ].filter(Boolean).join(' ');
}

/** @returns {Track[]} */
function modelTracks() {
    const severalSuites = distinct(OUTLINE.tracks.map(track => track.suite)).length > 1;
    const lately = Date.parse(NEWEST_RUN.started) - CURRENT_DAYS * 24 * 3600 * 1000;
    return OUTLINE.tracks.map((track, index) => {
        const variant = modelVariant(track);
        const runs = unpackColumn(track.packedRuns);
        const counts = track.packedTallies.map(unpackColumn);
        const last = OUTLINE.runs[runs[runs.length - 1]];
        const {machine, suite, arch, optset, toolchain, filetype, mattr, sandbox, flags} = track;
        const key = [machine, suite, arch, optset, toolchain, filetype, mattr, sandbox ? 'sandbox' : 'native']
            .concat(flags || []).map(part => part.replace(/[\\/]/g, '\\$&')).join('/');
        const known = [severalSuites && suite, arch, optset, variant].filter(part => part && part !== 'unknown');
        const label = (known.join(' ') || suite) + (SEVERAL_MACHINES ? ` on ${machine}` : '');
        return {
            ...track, index, key, variant, label, runs, last, current: !(Date.parse(last.started) < lately),
            tallies: runs.map((_, position) => counts.map(column => column[position])),
        };
    });
}

/**
 * @param {Track} track
 * @param {number} position
 */
function trackRun(track, position) {
    return OUTLINE.runs[track.runs[position]];
}

/** @param {Place} place */
function placeRun({track, position}) {
    return trackRun(track, position);
}

/**
 * Why the step says nothing or too little, or ''.
 * @param {Place} place
 */
function placeProblem({track, position}) {
    return track.problems[position] || '';
}

/**
 * The same for tracks that differ at most in the compiler, its flags and the machine.
 * @param {Track} track
 */
function trackKind({suite, arch, optset, filetype, mattr, sandbox}) {
    return [suite, arch, optset, filetype, mattr, sandbox].join('\n');
}

/** @param {Track} track */
function trackLastPlace(track) {
    return {track, position: track.runs.length - 1};
}

/**
 * @param {Run} run
 * @returns {Place[]}
 */
function placesOfRun(run) {
    return PLACES_BY_RUN.get(run) || [];
}

/** @param {Track[]} tracks */
function runsOfTracks(tracks) {
    return distinct(tracks.flatMap(track => track.runs)).sort((a, b) => a - b);
}

/** @param {string} name a number, or 'last' */
function runFind(name) {
    const run = name === 'last' ? highest(OUTLINE.runs, ({event}) => event) :
        OUTLINE.runs.find(({id}) => String(id) === name);
    if (!run)
        throw new Error(`This report has no run ${name}. It may have been pruned, or be newer than the report.`);
    return run;
}

/**
 * The latest earlier run of one of its configurations, if need be with another compiler, other flags or on another
 * machine. One that left out no more tests is preferred.
 * @param {Run} run
 */
function runBaseline(run) {
    const own = placesOfRun(run).map(({track}) => track);
    const kinds = new Set(own.map(trackKind));
    const index = OUTLINE.runs.indexOf(run);
    const earlier = TRACKS.filter(track => kinds.has(trackKind(track))).flatMap(track =>
        track.runs.slice(0, countUpTo(track.runs, index - 1)).map((_, position) => ({track, position})));
    const rank = (/** @type {Place} */ place) => {
        const {shard, selection} = placeRun(place);
        const covers = !placeProblem(place) && shard <= run.shard && (!selection || selection === run.selection);
        return (2 * Number(covers) + Number(own.includes(place.track))) * index + place.track.runs[place.position];
    };
    return earlier.length ? placeRun(highest(earlier, rank)) : null;
}

/**
 * Why a step covers other tests than most of its track's do, or ''.
 * @param {Track} track
 * @returns {string[]} by position
 */
function trackCaveats(track) {
    const selections = [...groupBy(track.runs, run => OUTLINE.runs[run].selection)];
    const [usual] = highest(selections, ([, runs]) => runs.length);
    const finishedSizes = new Set(track.tallies.filter((_, at) => trackRun(track, at).status === 'complete').map(sum));
    return track.runs.map((_, position) => {
        const {shard, selection, status, imported} = trackRun(track, position);
        // A file that was cut short does not say how much it lacks.
        if (track.problems[position] ||
            (imported && status !== 'complete' && !finishedSizes.has(sum(track.tallies[position]))))
            return 'incomplete';
        if (shard)
            return 'one shard';
        return selection && (selection !== usual || selection.includes('--failed')) ? 'filtered' : '';
    });
}

/**
 * How a configuration stands. What its last run left out might have failed, so it is then never good, unless a whole
 * run had the same revision.
 * @param {Track} track
 */
async function trackState(track) {
    const standing = await dataStanding(track);
    const caveats = trackCaveats(track);
    const problem = placeProblem(trackLastPlace(track));
    const isRepeat = !problem && !caveats[standing.base] && Boolean(track.last.revision) &&
        track.last.revision === trackRun(track, standing.base).revision;
    const caveat = isRepeat ? '' : caveats[caveats.length - 1];
    const severity = Math.max(standing.severity, problem ? SEVERITY.failure : caveat ? SEVERITY.warning : 0);
    const base = standing.comparisons.find(({position}) => position === standing.base);
    const broken = new Set((base ? base.differences : []).filter(({kind}) => kind === KIND.broken).map(d => d.test));
    const isNew = (/** @type {StandingFinding} */ {test, verdict, since}) =>
        OUTLINE.verdicts[verdict].failed && (broken.has(test) || (since || 0) > standing.base);
    const count = (/** @type {string} */ kind) => sum(standing.comparisons.map(({counts}) => counts[kind]));
    const unlisted = base ? base.counts[KIND.broken] - broken.size : 0;
    return {
        track, standing, problem, caveat, severity, isNew, fixed: count(KIND.fixed), lost: count(KIND.lost),
        broken: Math.min(standing.failures, unlisted ? count(KIND.broken) : standing.findings.filter(isNew).length),
    };
}

/** @typedef {Awaited<ReturnType<typeof trackState>>} TrackState */

/**
 * @param {number} verdict
 * @param {Run} run
 */
function verdictSeverity(verdict, run) {
    return OUTLINE.verdicts[verdict].severities[Number(run.checkExcludes)];
}

/**
 * @param {number[]} tally
 * @param {Run} run
 */
function tallyFailures(tally, run) {
    return sum(tally.filter((_, verdict) => verdictSeverity(verdict, run) >= SEVERITY.failure));
}

/**
 * Known failures count against the rate; unsupported tests do not count.
 * @param {number[]} tally
 */
function tallyRate(tally) {
    const passed = sum(tally.filter((_, verdict) => OUTLINE.verdicts[verdict].passed));
    const tried = sum(tally) - tally[VERDICT.UNSUPPORTED];
    return {passed, tried, rate: tried ? passed / tried : null};
}

/** @param {number[][]} tallies */
function tallySum(tallies) {
    return OUTLINE.verdicts.map((_, verdict) => sum(tallies.map(tally => tally[verdict])));
}

/** @param {Run} run */
function runTally(run) {
    return tallySum(placesOfRun(run).map(({track, position}) => track.tallies[position]));
}

/**
 * Why a run says less than it should: each reason once.
 * @param {Run} run
 */
function runProblems(run) {
    const problems = distinct(present([run.problem, ...placesOfRun(run).map(placeProblem)]));
    return problems.length || run.status === 'complete' ? problems : ['it was cut short'];
}
