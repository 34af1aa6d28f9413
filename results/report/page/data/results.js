// Any step's results, and any test's name, read from the tiles. Columns are unpacked only once they are asked for.
'use strict';

/** As in tiles.c. */
const COLUMN = {verdict: 0, phase: 1, reused: 2, reason: 3, origin: 4, code: 5, metrics: 6};
const COLUMN_OF_METRIC = {value: 0, timing: 1, largestSample: 2};
const COLUMNS_PER_METRIC = Object.keys(COLUMN_OF_METRIC).length;
const TIMING_ALONE = 2;
const TIMING_REUSED = 4;

/**
 * @param {number} metric
 * @param {keyof COLUMN_OF_METRIC} part
 */
function columnOf(metric, part = 'value') {
    return COLUMN.metrics + metric * COLUMNS_PER_METRIC + COLUMN_OF_METRIC[part];
}

/** One step's results in one tile, in all the runs of the block. Each run is packed against those before it. */
class Chain {
    /**
     * @param {Tile} tile
     * @param {number} step
     * @param {number} firstId
     * @param {number} width
     */
    constructor(tile, step, firstId, width) {
        this.texts = tile.texts;
        this.links = tile.steps[step];
        this.firstId = firstId;
        this.width = width;
        /** @type {number[][]} by link: where in the tile it has results */
        this.offsets = [];
        /** @type {{bases: Float64Array, values: Float64Array[]}[]} */
        this.columns = [];
    }

    /**
     * A value for each result, with NaN for none.
     * @param {number} column
     * @param {number} link
     * @returns {Float64Array}
     */
    values(column, link) {
        if (column !== COLUMN.verdict)
            this.values(COLUMN.verdict, link);
        this.columns[column] = this.columns[column] || {bases: new Float64Array(this.width).fill(NaN), values: []};
        const {bases, values} = this.columns[column];
        while (values.length <= link)
            values.push(this.unpack(column, values.length, bases));
        return values[link];
    }

    /**
     * @param {number} column
     * @param {number} link
     * @param {Float64Array} bases
     */
    unpack(column, link, bases) {
        const isSparse = column === COLUMN.verdict;
        const offsets = isSparse ? this.offsets[link] = /** @type {number[]} */ ([]) : this.offsets[link];
        const values = new Float64Array(isSparse ? this.width : offsets.length).fill(NaN);
        let value = 0;
        unpackDifferences(this.links[link][1][column] || '', (place, difference) => {
            const index = isSparse ? offsets.push(place) - 1 : place;
            const offset = offsets[index];
            values[index] = bases[offset] = value = (Number.isNaN(bases[offset]) ? value : bases[offset]) + difference;
        });
        return values.subarray(0, offsets.length);
    }
}

/** Results of one step, in order of test id. */
class Results {
    /**
     * @param {Place} place
     * @param {Chain[]} chains
     */
    constructor(place, chains) {
        this.place = place;
        this.run = placeRun(place);
        this.slices = chains.map(chain => ({chain, link: chain.links.findIndex(([run]) => run === this.run.id)}))
            .filter(({link}) => link >= 0);
        /** @type {Float64Array[]} */
        this.columns = [];
        /** @type {number[]} */
        this.ids = [];
        /** @type {number[]} by slice */
        this.starts = [];
        for (const {chain, link} of this.slices) {
            chain.values(COLUMN.verdict, link);
            this.starts.push(this.ids.length);
            chain.offsets[link].forEach(offset => this.ids.push(chain.firstId + offset));
        }
    }

    /** @param {number} column */
    column(column) {
        if (!this.columns[column]) {
            const all = this.columns[column] = new Float64Array(this.ids.length);
            this.slices.forEach(({chain, link}, slice) => all.set(chain.values(column, link), this.starts[slice]));
        }
        return this.columns[column];
    }

    /**
     * @param {number} column
     * @param {number} index
     */
    text(column, index) {
        const number = this.column(column)[index];
        return Number.isNaN(number) ? null : this.slices[countUpTo(this.starts, index) - 1].chain.texts[number];
    }

    /**
     * -1 if the step has no result for the test.
     * @param {number} id
     */
    find(id) {
        const index = countUpTo(this.ids, id) - 1;
        return this.ids[index] === id ? index : -1;
    }
}

/** One of those. */
class Result {
    /**
     * @param {Results} results
     * @param {number} index
     */
    constructor(results, index) {
        this.results = results;
        this.index = index;
    }

    get track() {
        return this.results.place.track;
    }

    get position() {
        return this.results.place.position;
    }

    get run() {
        return this.results.run;
    }

    get verdict() {
        return this.number(COLUMN.verdict);
    }

    get phase() {
        return this.number(COLUMN.phase) || 0;
    }

    get reason() {
        return this.results.text(COLUMN.reason, this.index);
    }

    /** @param {number} column */
    number(column) {
        return this.results.column(column)[this.index];
    }

    /**
     * NaN if it has none.
     * @param {number} metric
     */
    value(metric) {
        return this.number(columnOf(metric));
    }

    /** @param {number} metric */
    timing(metric) {
        return this.number(columnOf(metric, 'timing')) || 0;
    }

    /** @param {Result} other */
    hasCodeOf(other) {
        return this.number(COLUMN.code) === other.number(COLUMN.code);
    }
}

/** @type {Map<string, Chain>} */
const RESULTS_CHAINS = new Map();
/** @type {string[][]} by script */
const RESULTS_NAMES = [];

/**
 * @param {Place} place
 * @param {number} [id] loads only the tile that would have this test
 */
async function resultsLoad(place, id) {
    const {step} = place.track;
    /** @type {Index} */
    const {width, scripts} = await dataLoad(placeRun(place).block);
    const keys = id === undefined ? Object.keys(scripts).map(Number) : [Math.floor(id / width)];
    const chains = await Promise.all(keys.filter(key => scripts[key]).map(async key => {
        /** @type {Tile} */
        const tile = await dataLoad(scripts[key]);
        const name = `${scripts[key]} ${key} ${width} ${step}`;
        if (tile.steps[step] && !RESULTS_CHAINS.has(name))
            RESULTS_CHAINS.set(name, new Chain(tile, step, key * width, width));
        return RESULTS_CHAINS.get(name) || [];
    }));
    return new Results(place, chains.flat());
}

/**
 * Null if the step has no result for the test.
 * @param {Place} place
 * @param {number} id
 */
async function resultLoad(place, id) {
    const results = await resultsLoad(place, id);
    const index = results.find(id);
    return index < 0 ? null : new Result(results, index);
}

/**
 * A test's result at each position.
 * @param {Track} track
 * @param {number} id
 */
function seriesLoad(track, id) {
    return Promise.all(track.runs.map((_, position) => resultLoad({track, position}, id)));
}

/**
 * Makes nameOf work.
 * @param {number[]} [ids] by default, all
 */
async function namesLoad(ids) {
    const {width, scripts} = OUTLINE.names;
    const keys = ids ? distinct(ids.map(id => Math.floor(id / width))) : Object.keys(scripts).map(Number);
    await Promise.all(keys.filter(key => !RESULTS_NAMES[key]).map(async key =>
        RESULTS_NAMES[key] = (await dataLoad(scripts[key])).split('\n')));
}

/** @param {number} id */
function nameOf(id) {
    return RESULTS_NAMES[Math.floor(id / OUTLINE.names.width)][id % OUTLINE.names.width];
}

/**
 * The test's id, or -1.
 * @param {string} test
 */
async function nameFind(test) {
    await namesLoad();
    const key = RESULTS_NAMES.findIndex(names => test && names && names.includes(test));
    return key < 0 ? -1 : key * OUTLINE.names.width + RESULTS_NAMES[key].indexOf(test);
}
