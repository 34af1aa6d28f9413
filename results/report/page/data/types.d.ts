// What the data scripts hold, and what the page makes of them. Arrays named for verdicts, phases or metrics are
// indexed as those of the Outline are. A position is an index into a track's runs.

type ScriptName = string;
type PackedColumn = string; // see column.h

// The only script that every page needs.
interface Outline {
    version: string;
    revisionUrl: string | null;
    // The severity without --check-excludes, and with it.
    verdicts: {name: string, passed: boolean, failed: boolean, severities: [number, number]}[];
    phases: (string | null)[];
    metrics: {name: string, title: string, isTime: boolean, followsCode: boolean}[];
    kinds: {key: string, title: string}[];
    runs: Run[];
    tracks: TrackSummary[];
    names: Index;         // of strings, each the names of `width` tests in order of id, a line for each
    olderChanges: number; // that did not fit
}

// Scripts that each cover `width` test ids; the key is the first of those, divided by the width.
interface Index {
    width: number;
    scripts: Record<string, ScriptName>;
}

interface Run {
    id: number;
    revision: string | null;
    machine: string;
    started: string;
    command: string | null;
    selection: string;
    options: [name: string, value: string][]; // of the selection
    status: string;
    planned: number;
    recorded: number;
    seconds: number | null;
    shard: boolean;
    checkExcludes: boolean;
    imported: boolean;
    pinned: boolean;
    problem: string | null;     // why it did not get past its set-up
    event: number;              // its place in the order of events; Outline.runs is in that of revisions
    steps: ScriptName;          // Step[]
    block: ScriptName;          // an Index of Tile, shared with neighbouring runs
    changes: ScriptName | null; // PackedChanges, likewise
}

// One suite in one configuration on one machine.
interface TrackSummary {
    step: number; // its id
    machine: string;
    suite: string;
    toolchain: string;
    build: string | null; // the toolchain's label
    arch: string;
    optset: string;
    filetype: string;
    mattr: string;
    sandbox: boolean;
    flags: string;                    // such as 'cflags=-ffast-math', or ''
    attributes: string[];             // that pick it in an operand of `tcrun compare`
    packedRuns: PackedColumn;         // indices into Outline.runs
    packedTallies: PackedColumn[];    // by verdict
    packedMeans: PackedColumn[];      // by metric, in millionths
    changes: [metric: number, previous: number, position: number, before: number, after: number][]; // of the means
    problems: Record<string, string>; // by position: why the step says nothing, or too little
    standing: ScriptName;             // Standing
    triages: ScriptName | null;       // Triage[]
}

interface Tool {
    role: string;
    command: string;
    version: string;
    digest: string;
}

type ToolChange = [before: Tool | null, after: Tool | null];

interface Step {
    id: number;
    version: string | null;
    severity: number;
    tools: Tool[];
    unexpected: number;
    findings: ScriptName | null; // Finding[]: the first of the unexpected results
    logs: LogIndex;              // of the results that are neither passes nor unsupported
}

// Each script is a Details[], in the order of the names.
type LogIndex = ScriptName | null; // [script: ScriptName, tests: string[]][]

interface Details {
    notes: string | null;
    log: [whole: string] | [start: string, bytesLeftOut: number, end: string];
    commands: string | null;
}

// An unexpected result.
interface Finding {
    test: string;
    verdict: number;
    phase: number;
    reason: string | null;
    cause: string; // the reason without what belongs to one test alone
}

interface StandingFinding extends Finding {
    position: number; // of the result
    since?: number;   // the position where its unbroken failures began
    lastPass?: [run: number, how: string];
}

// Each test's latest result in a track.
interface Standing {
    positions: number[]; // that have some of them, newest first
    base: number;        // the position that has most
    tally: number[];
    severity: number;
    failures: number;
    unexpected: number;
    findings: StandingFinding[]; // the first of those
    flakes: [test: string, flakes: number][];
    comparisons: {
        position: number, // the base, and then the last if that is another
        against: number,  // a run's id
        counts: Record<string, number>,
        means: (number | null)[],
        tools: ToolChange[],
        differences: Difference[], // the first of each kind that is news
    }[];
    passLogs: ScriptName | null; // a LogIndex of the last run's other results
}

// Two verdicts, with null for an absent test; or with `metric`, two values.
interface Difference {
    kind: string;
    test: string;
    before: number | null;
    after: number | null;
    metric?: number;
    phase?: number;
    reason?: string | null;
    regression: boolean;
}

interface Triage {
    test: string;
    position: number;
    phase: number;
    text: string;
}

// The results of some tests in a block of runs. tiles.c describes the columns.
interface Tile {
    steps: Record<string, [run: number, columns: PackedColumn[]][]>; // by id
    texts: string[];
}

// The columns are the track, the test, and then as in TrackSummary.changes. Times are in thousandths.
interface PackedChanges {
    tests: string[];
    columns: PackedColumn[];
}

interface Track extends TrackSummary {
    index: number;
    key: string;     // names it in links, in this report and in later ones
    variant: string; // what tells it from others with its suite, architecture and opt set
    label: string;
    runs: number[];
    tallies: number[][]; // by position and verdict
    last: Run;
    current: boolean; // it ran lately
}

// One step of one run.
interface Place {
    track: Track;
    position: number;
}

// A move to a new level, of one test or (with null) of the geometric mean.
interface Change extends Place {
    test: string | null;
    metric: number;
    previous: number;
    before: number;
    after: number;
}

type Content = Node | string | null | undefined | false | Content[];
type View = (parameters: URLSearchParams) => Promise<{title: string, content: Content}>;
