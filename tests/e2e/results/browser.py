"""Drives headless Chromium through its DevTools pipe, which needs no port and no library."""
import base64
import json
import os
import shutil
import signal
import tempfile
import time

FLAGS = [
    '--headless', '--remote-debugging-pipe', '--no-first-run', '--disable-gpu', '--hide-scrollbars',
    '--disable-background-networking', '--disable-component-update', '--disable-extensions', '--disable-sync',
    '--disable-dev-shm-usage', '--host-resolver-rules=MAP * ~NOTFOUND',
    # Chromium's sandbox starts neither as root nor in most containers, and only our own pages are opened.
    '--no-sandbox',
]
PATIENCE_SECONDS = 120
SETTLED = '''new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() =>
    done(document.querySelector('main[aria-busy=false]') !== null))))'''


class Browser:
    """One tab. `problems` collects exceptions, console errors, dialogs and requests for anything but files."""

    def __enter__(self):
        self.profile = tempfile.mkdtemp()
        theirs_in, ours_out = os.pipe()
        ours_in, theirs_out = os.pipe()
        self.pid = os.posix_spawnp(
            'chromium', ['chromium', *FLAGS, f'--user-data-dir={self.profile}', 'about:blank'], os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, theirs_in, 3), (os.POSIX_SPAWN_DUP2, theirs_out, 4),
                          (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        os.close(theirs_in)
        os.close(theirs_out)
        self.commands, self.replies = open(ours_out, 'wb'), open(ours_in, 'rb', buffering=0)
        self.unread, self.count, self.session = b'', 0, {}
        self.problems, self.requests = [], []
        target = self.call('Target.createTarget', url='about:blank')
        self.session = self.call('Target.attachToTarget', flatten=True, **target)
        for domain in 'Page', 'Runtime', 'Log', 'Network':
            self.call(f'{domain}.enable')
        self.call('Emulation.setFocusEmulationEnabled', enabled=True)
        self.resize(1360, 900)
        return self

    def __exit__(self, *_):
        os.kill(self.pid, signal.SIGTERM)
        os.waitpid(self.pid, 0)
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self):
        while b'\0' not in self.unread:
            more = self.replies.read(1 << 20)
            assert more, 'Chromium has gone'
            self.unread += more
        message, self.unread = self.unread.split(b'\0', 1)
        return json.loads(message)

    def notice(self, event, details):
        if event == 'Network.requestWillBeSent':
            self.requests.append(details['request']['url'])
            if not self.requests[-1].startswith(('file:', 'data:')):
                self.problems.append(details)
        elif event in ('Runtime.exceptionThrown', 'Log.entryAdded', 'Page.javascriptDialogOpening'):
            self.problems.append(details)

    def call(self, method, **parameters):
        self.count += 1
        command = {'id': self.count, 'method': method, 'params': parameters, **self.session}
        self.commands.write(json.dumps(command).encode() + b'\0')
        self.commands.flush()
        while (message := self.receive()).get('id') != self.count:
            self.notice(message.get('method'), message.get('params'))
        assert 'error' not in message, message
        return message['result']

    def evaluate(self, expression):
        reply = self.call('Runtime.evaluate', expression=expression, awaitPromise=True, returnByValue=True)
        assert 'exceptionDetails' not in reply, reply
        return reply['result'].get('value')

    def settle(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.evaluate(SETTLED):
            assert time.monotonic() < deadline, f'the page never finished: {self.problems}'

    def open(self, address):
        """Always loads the page afresh, as a link from elsewhere would."""
        self.call('Page.navigate', url='about:blank')
        self.call('Page.navigate', url=address)
        self.settle()

    def reload(self):
        self.open(self.evaluate('location.href'))

    def press(self, *keys):
        for key in keys:
            text = {'text': key} if len(key) == 1 else {'text': '\r'} if key == 'Enter' else {}
            self.call('Input.dispatchKeyEvent', type='keyDown', key=key, **text)
            self.call('Input.dispatchKeyEvent', type='keyUp', key=key)
        self.settle()

    def click(self, selector):
        """With the mouse, so that the focus moves as it does for a reader."""
        box = self.evaluate(f'''(element => {{
            element.scrollIntoView({{block: 'nearest'}});
            return element.getClientRects()[0].toJSON();
        }})(document.querySelector({json.dumps(selector)}))''')
        for kind in 'mousePressed', 'mouseReleased':
            self.call('Input.dispatchMouseEvent', type=kind, button='left', clickCount=1,
                      x=box['x'] + box['width'] / 2, y=box['y'] + box['height'] / 2)
        self.settle()

    def go(self, fragment):
        """To another address in the page, which is quicker than to open it."""
        self.evaluate(f'location.hash = {json.dumps(fragment)}')
        self.settle()

    def back(self):
        self.evaluate('new Promise(done => { addEventListener("popstate", done); history.back(); }).then(() => 0)')
        self.settle()

    def choose(self, label, value):
        self.evaluate(f'''(select => {{
            select.focus();
            select.value = {json.dumps(value)};
            select.dispatchEvent(new Event('change'));
        }})(document.querySelector('select[aria-label="{label}"]'))''')
        self.settle()

    def texts(self, selector):
        return self.evaluate(f'[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)')

    def resize(self, width, height):
        self.call('Emulation.setDeviceMetricsOverride', width=width, height=height, deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        self.call('Emulation.setEmulatedMedia', features=[{'name': 'prefers-color-scheme', 'value': scheme}])

    def screenshot(self, path):
        with open(path, 'wb') as file:
            file.write(base64.b64decode(self.call('Page.captureScreenshot')['data']))
