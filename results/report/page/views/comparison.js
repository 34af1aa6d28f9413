// Two runs, or two configurations, side by side. The address holds the operands of `tcrun compare`.
'use strict';

/**
 * Where the address names none: the last run against its baseline, else two of its configurations.
 * @param {URLSearchParams} parameters
 */
function comparisonOperands(parameters) {
    const started = OUTLINE.runs.filter(run => !run.problem);
    const b = parameters.get('b') || String((started[started.length - 1] || NEWEST_RUN).id);
    const run = runFind(operandSplit(b).name);
    const baseline = runBaseline(run);
    const choices = comparisonChoices(run).map(([attributes]) => `${run.id}:${attributes}`).slice(1);
    if (!parameters.get('a') && !parameters.get('b') && !baseline && choices.length > 1)
        return choices.slice(0, 2);
    return [parameters.get('a') || String((baseline || run).id), b];
}

/**
 * The attributes that pick each of a run's steps, and those that pick several.
 * @param {Run} run
 */
function comparisonChoices(run) {
    const tracks = placesOfRun(run).map(({track}) => track);
    const having = (/** @type {string} */ word) => tracks.filter(track => track.attributes.includes(word)).length;
    const telling = tracks.map(track =>
        distinct(track.attributes).filter(word => having(word) < tracks.length && !word.includes(',')));
    return [
        ['', 'All configurations'],
        ...tracks.map((track, i) => [telling[i].join(','), track.label]).filter(([attributes]) => attributes),
        ...distinct(telling.flat()).filter(word => having(word) > 1).map(word => [word, `All with ${word}`]),
    ];
}

/**
 * @param {string[]} operands
 * @param {number} side
 */
function comparisonPicker(operands, side) {
    const {name, attributes} = operandSplit(operands[side]);
    const run = OUTLINE.runs.find(({id}) => String(id) === name) || (name === 'last' ? runFind(name) : null);
    const choose = (/** @type {string[]} */ ...parts) => {
        const [a, b] = operands.map((operand, i) => i === side ? present(parts).join(':') : operand);
        location.hash = routeLink('compare', {a, b});
    };
    const runs = OUTLINE.runs.map(each => [String(each.id), `${formatRun(each)}, ${each.started.slice(0, 10)}` +
        (SEVERAL_MACHINES ? `, ${each.machine}` : '') + runsTags(each).map(tag => `, ${tag}`).join('')]).reverse();
    const letter = 'AB'[side];
    return html('div', 'side', html('b', 'letter', letter),
        domSelect(`Run ${letter}`, runs, run ? String(run.id) : name, value => choose(value, attributes)),
        domSelect(`Configuration ${letter}`, run ? comparisonChoices(run) : [], attributes,
            value => choose(name, value)),
        run && html('a', {href: routeToRun(run)}, 'Open'));
}

/** @param {StepPair} pair */
function comparisonLabel({before, after}) {
    return distinct(present([before, after]).map(({track}) => track.label)).join(' → ');
}

/**
 * How many differences there are of each kind.
 * @param {Comparison} comparison
 * @param {URLSearchParams} parameters
 */
function comparisonSummary({differences, before, after}, parameters) {
    const byKind = groupBy(differences, ({kind}) => kind);
    return [
        [before, after].map(({run, steps}) => steps.some(placeProblem) &&
            markAlert(markRunLink(run), ' is broken, so this says nothing of the tests that it did not run.')),
        html('p', 'summary', OUTLINE.kinds.filter(({key}) => byKind.has(key)).map(({key, title}) => {
            const {tone} = NEWS_KINDS.get(key) || {tone: 'quiet'};
            return html('a', {'href': routeVary(parameters, {kind: key}), 'class': tone, 'data-key': key},
                html('b', '', formatCount((byKind.get(key) || []).length)), ` ${title.toLowerCase()}`);
        })),
    ];
}

/** @param {RunStep | null} step */
function comparisonTallyCell(step) {
    if (!step)
        return html('td', 'labelled dim', 'none');
    const {track, position} = step;
    const run = placeRun(step);
    return html('td', 'labelled', markTally(track.tallies[position], run, {run: run.id, config: track.key}),
        placeProblem(step) && html('div', 'problem brief', formatCapital(placeProblem(step))));
}

/** @param {Comparison} comparison */
function comparisonSteps({pairs, measurements, alike}) {
    const metrics = METRICS.filter(metric => measurements.some(each => each.metric === metric));
    const meanCell = (/** @type {StepPair} */ pair, /** @type {number} */ metric) => {
        const found = measurements.find(each => each.pair === pair && each.metric === metric);
        const {count, ratio} = found ? found.mean() : {count: 0, ratio: NaN};
        return html('td', {class: 'number', title: formatPlural(count, 'test')},
            count ? formatRatio(ratio) : found ? 'too short' : '–',
            found && count > 0 && count < found.passes.length &&
                html('div', 'dim', `${count} of ${found.passes.length} tests`));
    };
    const headings = ['Configuration', 'A', 'B',
        ...metrics.map(metric => html('th', 'number', formatMetricTitle(metric)))];
    const isBroken = (/** @type {StepPair} */ {before, after}) => Number(present([before, after]).some(placeProblem));
    const shown = pairs.filter(pair => alike || (pair.before && pair.after) || (pair.after && isBroken(pair)))
        .sort((a, b) => isBroken(b) - isBroken(a));
    return domCard('Steps', metrics.length > 0 && 'Geometric means of B over A, among the tests that pass in both',
        domTable(headings, shown, pair =>
            html('tr', '', html('td', 'fill', html('b', '', comparisonLabel(pair))), comparisonTallyCell(pair.before),
                comparisonTallyCell(pair.after), metrics.map(metric => meanCell(pair, metric))), 6),
        newsOfTools(pairs.flatMap(pair => pair.tools)));
}

/**
 * @param {Comparison} comparison
 * @param {PairDifference[]} differences of one kind
 */
function comparisonTable(comparison, differences) {
    const isMetric = differences[0].metric !== undefined;
    differences.sort(compareOrder);
    const headings = ['Test', 'Configuration', ...['A', 'B'].map(side => html('th', isMetric ? 'number' : '', side))];
    return domTable([...headings, isMetric && html('th', 'number', 'Change')], differences, difference => {
        const {test, pair, metric, before, after, regression} = difference;
        const step = /** @type {RunStep} */ (after === null ? pair.before : pair.after);
        const cells = metric !== undefined && before && after ? [
            [before, after].map(value => html('td', 'number', formatMetric(metric, value))),
            html('td', 'number', markRatio(after / before)),
        ] : [markVerdict(before, comparison.before.run), markVerdict(after, comparison.after.run)]
            .map(pill => html('td', 'tight labelled', pill));
        return html('tr', '',
            html('td', 'fill', markTestLink(test, step.track, placeRun(step)), html('div', 'dim brief',
                isMetric && regression && html('b', 'tag', 'regression'),
                metric === undefined ? markReason(difference) : OUTLINE.metrics[metric].title)),
            html('td', 'tight', comparisonLabel(pair)), cells);
    }, 15);
}

/**
 * Every test that both sides measured, whether or not it stands out.
 * @param {Comparison} comparison
 * @param {number} metric
 * @returns {PairDifference[]}
 */
function comparisonAll({measurements}, metric) {
    return measurements.filter(each => each.metric === metric).flatMap(({pair, passes}) =>
        passes.map(({id, before, after}) => ({
            id, pair, metric, kind: '', test: nameOf(id), before: before.value(metric), after: after.value(metric),
            regression: false,
        })));
}

/**
 * @param {Comparison} comparison
 * @param {URLSearchParams} parameters
 */
function comparisonLists(comparison, parameters) {
    const byKind = groupBy(comparison.differences, ({kind}) => kind);
    const kinds = OUTLINE.kinds.map(({key, title}) => ({key, title, all: () => byKind.get(key) || []}));
    const metrics = distinct(comparison.measurements.map(({metric}) => metric)).map(metric => ({
        key: OUTLINE.metrics[metric].name, title: `${formatMetricTitle(metric)} of every test`,
        all: () => comparisonAll(comparison, metric),
    }));
    const holder = html('div');
    const draw = async () => {
        if (metrics.some(({key}) => key === parameters.get('kind')))
            await namesLoad();
        const chosen = [...kinds, ...metrics].filter(({key}) => key === parameters.get('kind'));
        const matches = wordMatcher(parameters.get('q'));
        const cards = present((chosen.length ? chosen : kinds).map(({key, title, all}) => {
            const found = all().filter(each =>
                matches(() => `${each.test} ${markReason(each)} ${comparisonLabel(each.pair)}`));
            const look = NEWS_KINDS.get(key);
            return found.length > 0 && html('div', {'data-kind': key}, domCard([look && markDisc(look), ' ', title],
                formatPlural(found.length, 'result'), comparisonTable(comparison, found)));
        }));
        domReplace(holder, cards.length ? cards :
            html('p', 'card empty', byKind.size ? 'No difference matches.' : 'No test differs beyond noise.'));
    };
    const controls = routeControls(parameters, draw);
    const choices = [
        ['', 'All differences'],
        ...kinds.filter(({key}) => byKind.has(key)).map(({key, title, all}) => [key, `${title} (${all().length})`]),
        ...metrics.map(({key, title}) => [key, title]),
    ];
    const filters = html('div', 'filters bare', controls.search('Words in a name, a reason or a configuration'),
        controls.select('kind', 'Kind of difference', choices));
    return draw().then(() => [filters, holder]);
}

/**
 * @param {string[]} operands
 * @param {URLSearchParams} parameters
 */
async function comparisonContent(operands, parameters) {
    const comparison = await compareOperands(operands);
    const {before, after, common, regressions} = comparison;
    if (!comparison.tried && !regressions)
        throw new Error('No test was tried on both sides in steps that match. Pick one configuration on each side.');
    return {
        heading: [markSeverity(regressions ? SEVERITY.failure : SEVERITY.good),
            regressions ? formatPlural(regressions, 'regression') : 'No regression'],
        facts: [
            `${formatPlural(common, 'result')} compared`, before.run !== after.run && markRange(before.run, after.run),
        ],
        content: [
            comparisonSummary(comparison, parameters), comparisonSteps(comparison),
            await comparisonLists(comparison, parameters),
            comparison.measurements.length > 0 && html('p', 'note', 'These figures come from the two sides alone. ',
                html('a', {href: routeLink('changes')}, 'Changes'), ' has the levels that many runs agree on.'),
        ],
    };
}

/** @type {View} */
const comparisonView = async parameters => {
    const operands = comparisonOperands(parameters);
    const [a, b] = operands;
    parameters.set('a', a);
    parameters.set('b', b);
    // Tomorrow's last run is another, so the address is made to name both sides.
    history.replaceState(history.state, '', routeVary(parameters, {}));
    const {heading, facts, content} = await comparisonContent(operands, parameters).catch(error =>
        ({heading: 'Nothing to compare', facts: [], content: markAlert(error.message)}));
    const command = html('code', '', `tcrun compare ${operands.map(formatShellWord).join(' ')}`);
    return {
        title: `${a} against ${b}`,
        content: [
            domHeading(heading, ...facts, command),
            html('section', 'card sides', comparisonPicker(operands, 0),
                html('a', {'href': routeLink('compare', {a: b, b: a}), 'data-key': 'swap'}, '⇄ Swap'),
                comparisonPicker(operands, 1)),
            content,
        ],
    };
};
