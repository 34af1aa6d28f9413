// A triage result belongs to a failure, not to a night: it holds in its configuration for as long as the test goes on
// failing in the same phase.
'use strict';

/** @typedef {Place & {test: string, verdict: number, phase: number, since?: number}} TriageSubject */

/** @param {number} verdict */
function triageIsFailure(verdict) {
    return OUTLINE.verdicts[verdict].failed || verdict === VERDICT.XFAIL;
}

/**
 * Whether the test failed in every run that had it, from the subject's to that of the triage.
 * @param {TriageSubject} subject
 * @param {Triage} triage
 */
async function triageHolds({track, position, test, verdict, phase, since}, triage) {
    if (triage.position === position)
        return true;
    if (!triageIsFailure(verdict) || triage.phase !== phase)
        return false;
    if (since !== undefined)
        return triage.position >= since;
    const id = await nameFind(test);
    const direction = Math.sign(triage.position - position);
    for (let at = position; at !== triage.position;) {
        const result = await resultLoad({track, position: at += direction}, id);
        if (result && !triageIsFailure(result.verdict))
            return false;
    }
    return true;
}

/**
 * The result's own triage, else the latest that holds for it, or null.
 * @param {TriageSubject} subject
 */
async function triageFind(subject) {
    /** @type {Triage[]} */
    const triages = (await dataList(subject.track.triages)).filter(({test}) => test === subject.test);
    const rank = (/** @type {Triage} */ {position}) => position === subject.position ? Infinity : position;
    for (const triage of triages.sort((a, b) => rank(b) - rank(a)))
        if (await triageHolds(subject, triage))
            return triage;
    return null;
}
