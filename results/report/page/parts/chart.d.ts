// What the page asks of its charts, and the part of Chart.js 3 that draws them.

interface Line {
    label: string;
    points: {run: number, value: number, note?: string}[]; // `run` is an index into Outline.runs
    marks: {run: number, size: number, text: string, worse: boolean}[];
}

interface Figure {
    title: string;
    runs: number[]; // along the horizontal axis
    lines: Line[];
    format: (value: number) => string;
    leastSpan: number; // of the vertical axis, so that noise does not fill the chart
    ceiling?: number;
    link: (run: Run) => string; // where a point leads
}

interface ChartScale {
    getPixelForValue(value: number): number;
    getValueForPixel(pixel: number): number;
}

interface ChartElement {
    datasetIndex: number;
    index: number;
}

declare class Chart {
    constructor(canvas: HTMLCanvasElement, configuration: object);
    static instances: Record<string, Chart>;
    ctx: CanvasRenderingContext2D;
    chartArea: {top: number, right: number, bottom: number, left: number};
    scales: {x: ChartScale, y: ChartScale};
    tooltip: {setActiveElements(elements: ChartElement[], position: {x: number, y: number}): void};
    setActiveElements(elements: ChartElement[]): void;
    update(): void;
    destroy(): void;
}
