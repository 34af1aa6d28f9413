// Any one run: its steps, what failed and why, and what it changed.
'use strict';

/** A larger run is compared only when the reader asks, so that it opens at once. */
const RUN_MOST_COMPARED = 100000;

/**
 * @param {Run} run
 * @param {RunStep[]} steps
 */
function runHeadline(run, steps) {
    const failures = tallyFailures(runTally(run), run);
    const broken = runProblems(run).length > 0;
    const severity = Math.max(broken ? SEVERITY.error : SEVERITY.good, ...steps.map(({step}) => step.severity));
    const state = present([
        run.problem ? 'did not start' : broken && 'is broken',
        failures > 0 && `has ${formatPlural(failures, 'failure')}`,
    ]).join(' and ') || (severity ? 'has warnings' : 'is as expected');
    return {severity, text: `Run ${run.id} ${state}`};
}

/** @param {RunStep} step */
function runStepRow({track, position, step}) {
    const run = trackRun(track, position);
    const tests = {run: run.id, config: track.key};
    return html('tr', '', html('td', 'tight', markSeverity(step.severity)),
        html('td', 'fill', html('a', {href: routeLink('tests', tests), class: 'stop'}, track.label),
            track.problems[position] && html('div', 'problem brief', formatCapital(track.problems[position]))),
        html('td', 'tight', markTally(track.tallies[position], run, tests)));
}

/**
 * @param {Run} run
 * @returns {Promise<{card: Content, items: NewsItem[]}>}
 */
async function runNews(run) {
    const against = runBaseline(run);
    if (!against || Math.max(run.recorded, against.recorded) > RUN_MOST_COMPARED) {
        const link = against && html('a', {href: routeLink('compare', {a: against.id, b: run.id}), class: 'stop'},
            `Compare with ${formatRun(against)}`);
        const card =
            domCard('What changed', null, html('p', 'empty', link || 'There is no earlier run to compare with.'));
        return {card, items: []};
    }
    const {differences, pairs} = await compareOperands([against, run].map(({id}) => String(id)));
    const items = differences.filter(({kind}) => NEWS_KINDS.has(kind)).map(difference =>
        ({...difference, .../** @type {Place} */ (difference.pair.after || difference.pair.before)}));
    const count = (/** @type {string} */ kind) => items.filter(item => item.kind === kind).length;
    const tools = pairs.flatMap(pair => pair.tools);
    return {card: await newsCard({run, against, items, count, tools, several: pairs.length > 1}, 4), items};
}

/**
 * @param {Run} run
 * @param {RunStep[]} steps
 * @param {NewsItem[]} news
 */
async function runFailures(run, steps, news) {
    const broken =
        new Set(news.filter(({kind}) => kind === KIND.broken).map(({track, test}) => `${track.index} ${test}`));
    const failures = await Promise.all(steps.map(async ({track, position, step}) =>
        /** @type {Finding[]} */ (await dataList(step.findings))
            .map(finding => ({...finding, track, position, isNew: broken.has(`${track.index} ${finding.test}`)}))));
    return failuresCard('Failures', failures.flat(), sum(steps.map(({step}) => step.unexpected)),
        routeLink('tests', {run: run.id, show: 'unexpected'}));
}

/** @param {Run} run */
function runNeighbours(run) {
    const runs = OUTLINE.runs.filter(({machine}) => machine === run.machine);
    const link = (/** @type {number} */ step, /** @type {string} */ text) => {
        const other = runs[runs.indexOf(run) + step];
        return other && html('a', {'href': routeToRun(other), 'data-key': text}, text);
    };
    return [link(-1, '← Earlier'), link(1, 'Later →')];
}

/** @type {View} */
const runView = async parameters => {
    const run = runFind(parameters.get('id') || 'last');
    const steps = await dataSteps(run);
    const {severity, text} = runHeadline(run, steps);
    const news = steps.length ? await runNews(run).catch(error => ({card: markAlert(error.message), items: []})) :
        {card: null, items: []};
    const problems = gridProblems(steps);
    return {
        title: text,
        content: [
            domHeading([markSeverity(severity), text], ...markRunFacts(run),
                run.seconds !== null && `took ${formatDuration(run.seconds)}`, run.shard && 'one shard',
                run.pinned && 'pinned', ...runNeighbours(run)),
            run.command && html('p', 'command', html('code', '', run.command)),
            run.problem || !problems.length ? runProblems(run).map(each => markAlert(formatCapital(each))) : problems,
            steps.length > 0 && html('div', 'columns',
                html('div', '', await runFailures(run, steps, news.items)), html('div', '', news.card),
                html('div', '',
                    changesCard('Lasting changes that began here', await changesLoad([run]),
                        routeLink('changes', {run: run.id})),
                    domCard('Steps', markTally(runTally(run), run, {run: run.id}), domTable([], steps, runStepRow)))),
        ],
    };
};
