"""Uses the reports that report.sh wrote as a reader would: report_page.py SCENARIO [ARGUMENT...]"""
import json
import math
import pathlib
import re
import subprocess
import sys

import report_history
from browser import Browser

NAMES = 'tbody .stop .name'
FOCUS = 'document.activeElement.getAttribute("aria-label") || document.activeElement.textContent'
# In the terms of `tcrun compare --json`.
COMPARISON = '''compareOperands(%s).then(({differences, regressions, common, pairs, measurements}) => ({
    regressions, common,
    pairs: pairs.map(({before, after}) => [before, after].map(step => step && step.track.toolchain)),
    means: pairs.map(pair => Object.fromEntries(measurements.filter(each => each.pair === pair)
        .filter(each => each.mean().count).map(each => [each.facts.name, each.mean()]))),
    differences: differences.map(({kind, test, pair, metric, before, after, regression}) => [
        kind, test, (pair.after || pair.before).track.optset, regression,
        ...metric === undefined ? [before, after].map(verdict => verdict === null ? '' : OUTLINE.verdicts[verdict].name)
            : [OUTLINE.metrics[metric].name, before, after]]),
}))'''
# Text and controls that reach beyond the screen, or that something cuts off or scrolls.
CUT_OFF = '''[...document.querySelectorAll('body *:not(.band *, .readout, option, select)')].filter(element =>
    element.checkVisibility() && (element.getBoundingClientRect().right > innerWidth + 0.5 ||
        (getComputedStyle(element).overflowX !== 'visible' && element.scrollWidth > element.clientWidth + 1)))
    .map(element => element.outerHTML.slice(0, 150))'''


def address(directory, fragment=''):
    return pathlib.Path(directory, 'index.html').resolve().as_uri() + fragment


def expect(actual, expected):
    assert actual == expected, f'expected {expected!r}, but got {actual!r}'


def expect_text(browser, selector, wanted):
    text = '\n'.join(browser.texts(selector))
    assert wanted in text, f'{wanted!r} is not in {selector}: {text[:2000]!r}'


def tcrun_json(*words):
    return json.loads(subprocess.run(['tcrun', *words, '--json'], capture_output=True).stdout)


def stored_values(difference):
    values = difference['before'], difference['after']
    if 'metric' not in difference:
        return [verdict or '' for verdict in values]
    scale = 1000 if difference['metric'].endswith(('_ms', '_ns')) else 1
    return [difference['metric'], *(round(value * scale) for value in values)]


def expect_agreement(browser, *operands):
    """The page's comparison is that of the terminal. Returns the kinds of difference in it."""
    theirs = tcrun_json('compare', *operands)
    ours = browser.evaluate(COMPARISON % json.dumps(operands))
    differences = [[kind, each['test'], each['optset'], each['regression'], *stored_values(each)]
                   for kind in browser.evaluate('OUTLINE.kinds.map(({key}) => key)') for each in theirs[kind]]
    expect((operands, sorted(ours['differences'])), (operands, sorted(differences)))
    expect((ours['regressions'], ours['common']), (theirs['regressions'], theirs['compared']))
    expect(ours['pairs'], [[step[side] and step[side]['toolchain'] for side in ('before', 'after')]
                           for step in theirs['steps']])
    for means, step in zip(ours['means'], theirs['steps'], strict=True):
        expect({name: mean['count'] for name, mean in means.items()},
               {name: mean['count'] for name, mean in step['means'].items()})
        assert all(math.isclose(mean['ratio'], step['means'][name]['ratio']) for name, mean in means.items()), operands
    return {each[0] for each in differences}


def check_overview(browser, hostile):
    """The last run had one test, which passed."""
    expect(browser.texts('h1'), ['✕6 failures, 2 new, 2 results lost, 2 configurations not fully run'])
    expect(browser.texts('.grid th[scope=col]'), ['O0', 'O2'])
    expect(browser.texts('.cell'), ['✕3 failing50% pass1 new, 1 fixed, 1 lost, filtered'] * 2)
    expect(browser.texts('[data-kind=new_failures] .name'), [hostile])
    expect(browser.texts('[data-kind=lost_coverage] .name'), ['dropped.c'])
    expect(browser.texts('.cause .name'), [hostile] * 2 + ['breaks.c'] * 2 + ['relapses.c'] * 2)
    expect(browser.texts('.cause:has(.triage) .name'), ['breaks.c'] * 2)
    expect(len(browser.texts('.cause .triage')), 2)
    expect(browser.evaluate('[...document.querySelectorAll(".cause a.range")].map(link => link.href)')[::2],
           [f'https://example.org/compare/{span}' for span in ('r9...r10%22%3E%3Cb%3E', 'r3...r4', 'r7...r8')])

    worse = tcrun_json('compare', '9', '10')['worse']
    grown = {each['optset']: each for each in worse if each['metric'] == 'text_bytes'}
    lines = {optset: f"{optset} · code size {each['before']:,.0f} B → {each['after']:,.0f} B▲ "
             for optset, each in grown.items()}
    expect(len(set(each['after'] for each in grown.values())), 2)
    for line in lines.values():
        expect_text(browser, '[data-kind=worse] .entry', line)


def check_runs(browser):
    browser.go('#run?id=4')
    expect(browser.texts('h1'), ['✕Run 4 has 4 failures'])
    expect(browser.texts('.cause tr:has(.tag) .name'), ['breaks.c'] * 2)
    browser.go('#run?id=1')
    expect(browser.texts('.cause tr:has(.triage) .name'), ['relapses.c'])
    browser.click('.cause .stop')
    expect(browser.texts('h1'), ['mended.c'])
    expect_text(browser, '.alert', 'run: exited with status 1')
    expect_text(browser, 'pre[aria-label^="To reproduce"]', 'mended')
    expect(browser.texts('.card:first-of-type td:nth-child(2)'), ['✓ PASS run 10'] * 2)
    browser.go('#tests?run=3&show=unexpected')
    expect(browser.texts(NAMES), ['mended.c'])

    for page, wanted in (('run?id=6', 'Could not be tried: '), ('changes?run=6', 'This run is broken: '),
                         ('run?id=99', 'no run 99'), ('changes?run=99', 'no run 99'), ('compare?a=99&b=1', 'no run 99'),
                         ('test?name=absent.c', 'no test absent.c')):
        browser.go(page)
        expect_text(browser, '[role=alert]', wanted)


def check_search(browser, hostile):
    browser.go('#overview')
    browser.press('/')
    expect(browser.texts(NAMES), [hostile, 'breaks.c', 'relapses.c', 'grows.c', 'mended.c', 'steady.c', 'dropped.c'])
    browser.press(*'D.C -drop')
    browser.reload()
    expect(browser.texts(NAMES), ['mended.c'])
    browser.press('/', *'status 3', 'Enter')
    expect(browser.texts('h1'), ['breaks.c'])
    expect(browser.texts('.card:first-of-type td:nth-child(2)'), ['✕ FAIL run 10'] * 2)
    for part in 'line 0\n', 'bytes left out]', 'line 19999\n':
        expect_text(browser, 'pre[aria-label=Log]', part)
    expect_text(browser, 'pre[aria-label=Triage]', 'the test is probably at fault')
    expect_text(browser, 'h3', 'Triage of r4 (run 4)')
    script, = browser.texts('pre[aria-label^="To reproduce"]')
    pathlib.Path('empty').mkdir()
    assert b'line 19999' in subprocess.run(['sh', '-c', script], cwd='empty', capture_output=True).stdout

    browser.click('tr:nth-child(2) .stop')
    expect(browser.evaluate(FOCUS), 'x86-64 O2')
    expect_text(browser, 'h3', 'Triage of r5 (run 5)')
    browser.choose('Run', '3')
    expect((browser.evaluate(FOCUS), browser.texts('pre[aria-label=Triage]')), ('Run', []))

    browser.go('#tests?show=fixed&optset=O2')
    expect(browser.texts(NAMES), ['mended.c'])
    browser.click('th:last-child a')
    expect(browser.evaluate(FOCUS), browser.texts('th[aria-sort]')[0])


def check_hostile_text(browser, hostile):
    browser.go('#tests')
    browser.press('/', *'<img', 'ArrowDown', 'Enter')
    browser.reload()
    expect(browser.texts('h1'), [hostile])
    expect_text(browser, 'pre[aria-label=Log]', '</script><script>alert(2)</script>\\x00\\xff\\x1b[31mred')
    expect_text(browser, 'h2', 'r10"><b>')
    expect(browser.texts('main img, main script'), [])


def check_comparison(browser, hostile):
    browser.go('#compare?b=10')
    browser.choose('Run A', '3')
    expect(browser.evaluate('location.hash'), '#compare?a=3&b=10')
    expect(browser.texts('[data-kind=new_failures] .name'), [hostile] * 2 + ['breaks.c'] * 2 + ['relapses.c'] * 2)
    browser.choose('Run A', '10')
    browser.choose('Configuration A', 'O0')
    browser.choose('Configuration B', 'O2')
    expect(browser.evaluate(FOCUS), 'Configuration B')
    browser.reload()
    expect_text(browser, '.facts', 'tcrun compare 10:O0 10:O2')
    expect_text(browser, '[data-kind=better]', 'code size')


def check_looks(browser):
    def background():
        return browser.evaluate('getComputedStyle(document.body).backgroundColor')

    browser.prefer('light')
    light = background()
    browser.prefer('dark')
    assert background() != light
    browser.press('t')
    expect(background(), light)
    browser.resize(360, 700)
    for page in ('overview', 'tests', 'tests?optset=O2', 'changes', 'runs', 'run?id=10', 'compare?a=9&b=10',
                 'test?name=breaks.c'):
        browser.go(page)
        expect((page, browser.evaluate(CUT_OFF)), (page, []))
    browser.resize(1360, 900)


def check_odd_runs(browser):
    expect_text(browser, 'h1', 'The newest run did not start')
    expect_text(browser, '.alert', "Cannot find the compiler './gone'")
    expect_text(browser, 'caption', 'programs on <i>two')
    browser.go('#changes')
    expect_text(browser, 'main', 'began in r13..r14, passed without flags')
    browser.go('#run?id=20')
    expect(browser.texts('h1'), ['!Run 20 did not start'])
    kinds = set()
    for operands in ('1 10', '10 1', '9 10', '5 6', '10 11', '11 10', '10 12', '13 14', '10 14', '10:O0 10:O2',
                     '10 10:O2', '9:O2 10', '15 16', '17 18', '18 19', '17:a 17:b', '17 18:d'):
        kinds |= expect_agreement(browser, *operands.split())
    assert kinds >= {'new_failures', 'lost_coverage', 'worse', 'better', 'fixed', 'still_failing', 'added', 'left_out'}


def real_runs(browser, hostile):
    browser.open(address('site'))
    check_overview(browser, hostile)
    check_runs(browser)
    check_search(browser, hostile)
    check_hostile_text(browser, hostile)
    check_comparison(browser, hostile)
    check_looks(browser)
    browser.open(address('odd'))
    check_odd_runs(browser)
    browser.open(address('single'))
    expect_text(browser, '.empty', 'no earlier run')
    browser.open(address('broken'))
    expect_text(browser, '.alert', f"Could not be tried: {tcrun_json('compare', '5', '6')['steps'][0]['problem']}")


def check_packed_values(browser):
    """Every value that went in comes out of the page's own reader."""
    nights = [{test['name']: test for test in tests} for tests in report_history.nights()]
    names = [f'suite/t{test:04}' for test in range(7, report_history.TESTS, 25)]
    found = browser.evaluate(f'''Promise.all({json.dumps(names)}.map(async name =>
        (await seriesLoad(TRACKS[0], await nameFind(name))).map(result =>
            result && Object.fromEntries(OUTLINE.metrics.map(({{name}}, metric) => [name, result.value(metric)])))))''')
    for name, series in zip(names, found, strict=True):
        for night, values in zip(nights, series, strict=True):
            expect(values and (values['text_bytes'], values['run_ms']),
                   (night[name]['code_size'], round(night[name]['execution_time'][0] * 1e6)) if name in night else None)


def check_changes(browser):
    trend = tcrun_json('trend')
    browser.go('#changes')
    expect(sorted(browser.evaluate('changesLoad(OUTLINE.runs).then(all => present(all.map(({test}) => test)))')),
           sorted(change['test'] for change in trend['changes']))
    browser.choose('Size', '10')
    browser.choose('Direction', 'better')
    expect(browser.texts(NAMES), [report_history.QUICKENED])
    browser.choose('Direction', 'worse')
    browser.choose('Kind', 'compile_ms')
    expect(browser.evaluate(FOCUS), 'Kind')
    browser.reload()
    expect(browser.texts(NAMES), [report_history.SLOW_TO_COMPILE])
    expect(browser.texts('.range'), ['109..110'])

    # Each change has the figure that `trend` gives it, on every page.
    step, = (each for each in trend['changes'] if each['test'] == report_history.SLOW_TO_COMPILE and
             each['revision'] == '110')
    mean, = (each for each in trend['mean_changes'] if each['metric'] == 'compile_ms')
    for change, subject, pages in ((step, step['test'], ('changes?least=10', 'run?id=11', f"test?name={step['test']}")),
                                   (mean, 'Geometric mean', ('changes?what=means', f"run?id={mean['run_id']}", ''))):
        for page in pages:
            browser.go(page)
            rows = [row for row in browser.texts('tr, .news li') if subject in row and 'compile time' in row and
                    (change is mean or '..125' not in row)]
            expect((page, {figure for row in rows for figure in re.findall(r'\+[\d.]+%', row)}),
                   (page, {f"{change['after'] / change['before'] - 1:+.1%}"}))


def check_charts(browser):
    browser.go(f'#test?name={report_history.SLOWED}')
    expect(browser.texts('figcaption'), ['Compile time', 'Run time', 'Code size'])
    expect(browser.evaluate('Object.values(Chart.instances).map(chart => chart.data.datasets[0].data.length)'),
           [report_history.NIGHTS] * 3)
    browser.evaluate('document.querySelector("figure:last-child .plot").focus()')
    browser.press(*['ArrowLeft'] * (report_history.NIGHTS - 1 - report_history.RUN_STEP_NIGHT))
    expect(browser.texts('figure:last-child .readout'), ['120 (run 21): 17,871 B, PASS, new code, a change of +0.4%'])
    browser.press('Enter')
    expect_text(browser, 'h2', 'in 120 (run 21)')


def check_back(browser):
    browser.press('2')
    expect(len(browser.texts(NAMES)), 100)
    browser.click('.more')
    expect(browser.evaluate(FOCUS), 'suite/t0100')
    browser.click('tr:nth-child(170) .stop')
    expect((browser.texts('h1'), browser.evaluate('scrollY')), (['suite/t0169'], 0))
    browser.back()
    expect((len(browser.texts(NAMES)), browser.evaluate(FOCUS)), (200, 'suite/t0169'))
    assert 0 < browser.evaluate('document.activeElement.getBoundingClientRect().top') < 900


def imported_history(browser):
    browser.open(address('site'))
    expect(browser.texts('h1'), ['✓All as expected'])
    tiles = [path.name for path in pathlib.Path('site').glob('*/*.js') if 'receive({"steps"' in path.read_text()]
    assert len(tiles) > 4 and not any(url.endswith(tuple(tiles)) for url in browser.requests)
    check_back(browser)
    check_changes(browser)
    check_charts(browser)
    check_packed_values(browser)
    kinds = set()
    for operands in '1 32', '32 1', '2 3', '5 6', '10 11', '14 15', '20 21', '21 20', '25 26', '9 30', '31 32':
        kinds |= expect_agreement(browser, *operands.split())
    expect(kinds, {'lost_coverage', 'worse', 'better', 'added'})
    browser.go('#compare?a=2&b=3')
    timed = tcrun_json('compare', '2', '3')['steps'][0]['means']['run_ms']['count']
    expect(browser.texts('td.number .dim'), [f'{timed} of {report_history.TESTS} tests'])

    browser.open(address('untimed'))
    expect_text(browser, 'h1', '1 failure')
    expect(browser.texts('figcaption'), ['Pass rate'])
    browser.press('/')
    browser.press('Enter')
    expect_text(browser, 'main', 'no times or sizes')


if __name__ == '__main__':
    with Browser() as opened:
        scenarios = {each.__name__: each for each in (real_runs, imported_history)}
        scenarios[sys.argv[1]](opened, *sys.argv[2:])
        expect(opened.problems, [])
