#!/usr/bin/python3
"""Starts the example master and two workers on loopback, runs the nightly, prints its steps and stops them."""
import argparse
import contextlib
import http.client
import importlib.util
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any, Callable

EXAMPLE = Path(__file__).resolve().parent
WORKERS = ("worker-1", "worker-2")
RESULTS = ("success", "warnings", "failure", "skipped", "exception", "retry", "cancelled")
SAMPLE = ["run", "torture=builtin", "--arch", "x86-32", "--opt", "O3f,O2b,O2b_sz"]
START_SECONDS = 300
STOP_SECONDS = 15
READ_SECONDS = 60
READ_ATTEMPTS = 5


class DemoError(Exception):
    pass


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
    return ports


def write_empty_web_interface(directory: Path) -> None:
    """Debian has no buildbot-www, and without a package of that kind the master serves no REST API."""
    files = {
        "empty_www/__init__.py": "from buildbot.www.plugin import Application\nep = Application(__name__, 'none')\n",
        "empty_www/VERSION": "1",
        "empty_www/static/index.html": "The API is at api/v2.",
        "empty_www-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: empty-www\nVersion: 1\n",
        "empty_www-1.dist-info/entry_points.txt": "[buildbot.www]\nbase = empty_www:ep\n",
    }
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


class Cluster:
    """A master and its workers. `stack` stops them."""

    def __init__(self, directory: Path, stack: contextlib.ExitStack) -> None:
        self.directory = directory
        self.stack = stack
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}
        self.worker_port, self.web_port = free_ports(2)
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        path = [str(directory / "python"), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.environment = {**os.environ, "PYTHONPATH": os.pathsep.join(path)}

    def spawn(self, name: str, *command: str) -> "subprocess.Popen[bytes]":
        with open(self.directory / f"{name}.log", "ab") as log:
            # The kernel ends the child should this script be killed outright.
            process = subprocess.Popen(["setpriv", "--pdeathsig", "TERM", *command], cwd=self.directory,
                                       env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                       start_new_session=True)
        self.stack.callback(self.stop, process)
        return process

    @staticmethod
    def stop(process: "subprocess.Popen[bytes]") -> None:
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

    def failure(self, name: str, what: str) -> DemoError:
        lines = (self.directory / f"{name}.log").read_text(errors="replace").splitlines()
        return DemoError("\n".join([f"{what}; the log of {name} ends:", *lines[-30:]]))

    def call(self, path: str, body: Any = None) -> Any:
        request = urllib.request.Request(f"http://127.0.0.1:{self.web_port}/api/v2/{path}",
                                         json.dumps(body).encode() if body else None,
                                         {"Content-Type": "application/json"})
        with self.opener.open(request, timeout=READ_SECONDS) as reply:
            return json.load(reply)

    def items(self, path: str) -> list[dict[str, Any]]:
        # Buildbot 4.3 writes replies from another thread, and now and then closes the connection too soon.
        for _ in range(READ_ATTEMPTS):
            with contextlib.suppress(http.client.HTTPException):
                return next(value for key, value in self.call(path).items() if key != "meta")
        raise self.failure("master", f"cannot read {path}")

    def wait_for(self, what: str, seconds: float, look: Callable[[], Any]) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for name, process in self.daemons.items():
                if process.poll() is not None:
                    raise self.failure(name, f"{name} has stopped")
            with contextlib.suppress(OSError):
                if look():
                    return
            time.sleep(0.5)
        raise self.failure("master", f"waited {seconds:.0f} s for {what}")

    def create(self, tcrun: str, arguments: list[str]) -> None:
        passwords = {name: secrets.token_hex(16) for name in WORKERS}
        if not importlib.util.find_spec("buildbot_www"):
            write_empty_web_interface(self.directory / "python")
        master = self.directory / "master"
        master.mkdir()
        shutil.copy(EXAMPLE / "master.py", master / "master.cfg")
        shutil.copy(EXAMPLE.parent / "tcrun_steps.py", master)
        (master / "settings.json").write_text(json.dumps({
            "workers": passwords, "report_url": (master / "reports").as_uri(), "tcrun": tcrun, "arguments": arguments,
            "worker_port": self.worker_port, "web_port": self.web_port, "hour": (time.localtime().tm_hour + 23) % 24}))
        creations = {name: self.spawn(name, "buildbot-worker", "create-worker", "--no-logrotate", name,
                                      f"127.0.0.1:{self.worker_port}", name, password)
                     for name, password in passwords.items()}
        creations["master"] = self.spawn("master", "buildbot", "create-master", "--no-logrotate", "master")
        for name, process in creations.items():
            if process.wait() != 0:
                raise self.failure(name, f"cannot create {name}")

    def start(self) -> None:
        self.daemons["master"] = self.spawn("master", "buildbot", "start", "--nodaemon", "master")
        self.wait_for("the master", START_SECONDS, lambda: self.items("builders"))
        for name in WORKERS:
            self.daemons[name] = self.spawn(name, "buildbot-worker", "start", "--nodaemon", name)
        self.wait_for("the workers", START_SECONDS,
                      lambda: sum(bool(each["connected_to"]) for each in self.items("workers")) == len(WORKERS))

    def run_nightly(self, revision: str, seconds: float) -> list[dict[str, Any]]:
        """The nightly's build, then those of its shards."""
        earlier = len(self.items("builds"))
        reply = self.call("forceschedulers/force",
                          {"jsonrpc": "2.0", "id": 1, "method": "force", "params": {"revision": revision}})
        self.wait_for("the build", seconds, lambda: self.items(f"buildsets/{reply['result'][0]}")[0]["complete"])
        return [self.describe_build(build) for build in self.items("builds?property=*&order=buildid")[earlier:]]

    def describe_build(self, build: dict[str, Any]) -> dict[str, Any]:
        properties = {name: value for name, (value, _) in build["properties"].items()}
        tests = {each["stepid"]: each for each in self.items(f"builds/{build['buildid']}/test_result_sets")}
        return {"builder": properties["buildername"], "shard": properties.get("shard"),
                "worker": properties["workername"], "result": result_name(build),
                "steps": [self.describe_step(step, tests.get(step["stepid"], {}))
                          for step in self.items(f"builds/{build['buildid']}/steps")]}

    def describe_step(self, step: dict[str, Any], tests: dict[str, Any]) -> dict[str, Any]:
        return {"name": step["name"], "result": result_name(step), "text": step["state_string"],
                "links": {link["name"]: link["url"] for link in step["urls"]},
                "passed": tests.get("tests_passed"), "failed": tests.get("tests_failed"),
                "logs": {log["name"]: "".join(chunk["content"] for chunk in self.items(f"logs/{log['logid']}/contents"))
                         for log in self.items(f"steps/{step['stepid']}/logs")}}


def result_name(build_or_step: dict[str, Any]) -> str:
    return "unfinished" if build_or_step["results"] is None else RESULTS[int(build_or_step["results"])]


def print_builds(builds: list[dict[str, Any]]) -> None:
    for build in builds:
        shard = f" {build['shard']}" if build["shard"] else ""
        print(f"\n{build['builder']}{shard} on {build['worker']}: {build['result']}")
        for step in build["steps"]:
            print(f"  {step['result']:9} {step['name']:34} {step['text']}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tcrun", default="tcrun", help="the program that the workers run")
    parser.add_argument("--directory", type=Path, help="a new directory that keeps the master, workers and reports")
    parser.add_argument("--revision", action="append", help="run a night at this revision; may be repeated")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one night")
    parser.add_argument("--json", action="store_true", help="print the builds of each night, with their logs")
    parser.add_argument("arguments", nargs="*", help=f"for tcrun, after -- (default: {' '.join(SAMPLE)})")
    return parser.parse_args()


def run_nights(options: argparse.Namespace) -> list[list[dict[str, Any]]]:
    for program in (options.tcrun, "buildbot", "buildbot-worker"):
        if not shutil.which(program):
            raise DemoError(f"cannot find {program}")
    with contextlib.ExitStack() as stack:
        if options.directory:
            options.directory.mkdir(parents=True)
        directory = options.directory or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tcrun-demo.")))
        cluster = Cluster(directory.resolve(), stack)
        print("Starting a master and two workers...", file=sys.stderr)
        cluster.create(os.path.abspath(str(shutil.which(options.tcrun))), options.arguments or SAMPLE)
        cluster.start()
        print(f"Running the nightly; the API is at http://127.0.0.1:{cluster.web_port}/api/v2", file=sys.stderr)
        nights = [cluster.run_nightly(revision, options.timeout) for revision in options.revision or [""]]
    return nights


def main() -> int:
    options = parse_options()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        nights = run_nights(options)
    except (DemoError, OSError, http.client.HTTPException) as error:
        print(f"demo: {error}", file=sys.stderr)
        return 2
    if options.json:
        print(json.dumps(nights))
    else:
        for builds in nights:
            print_builds(builds)
        for step in nights[-1][0]["steps"]:
            if options.directory and "report" in step["links"]:
                print(f"\nThe report: {step['links']['report']}")
    return 0 if all(builds[0]["result"] in ("success", "warnings") for builds in nights) else 1


if __name__ == "__main__":
    sys.exit(main())
