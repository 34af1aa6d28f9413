"""An example master: each night, shards of `tcrun bot` run on all workers, and are merged into a report.

It reads the fields of Settings from settings.json in the master's directory.
"""
import json
from dataclasses import dataclass, field
from typing import Any

from buildbot.plugins import schedulers, steps, util, worker

from tcrun_steps import AnnotatedCommand, TriggerShards


@dataclass
class Settings:
    workers: dict[str, str]  # passwords by name; the first worker keeps the history
    report_url: str  # where a web server shows the master's reports/
    tcrun: str = "tcrun"  # on the workers
    arguments: list[str] = field(default_factory=lambda: ["bot", "-c"])
    # A trend needs run times that are taken afresh each night. ["--samples", "3"] gives steadier ones.
    timing: list[str] = field(default_factory=lambda: ["--no-cache"])
    shards: int = 2
    machine: str = "nightly"  # one name for all workers, since a shard may land on any of them
    hour: int = 2
    interface: str = "127.0.0.1"
    worker_port: int = 9989
    web_port: int = 8010


# Beside the build directory, which every build starts by deleting.
HISTORY = "../history.db"
# Each shard records into a copy of the last nights, so that its steps can say what is new. Merge passes over those.
# To tcrun, an empty file is a new database.
COPY_RECENT = 'if [ -e "$1" ]; then cp "$1" recent.db && "$0" prune --db recent.db --keep 8; else : >recent.db; fi'


def shard_factory(settings: Settings) -> Any:
    night = util.Property("night")
    return util.BuildFactory([
        steps.RemoveDirectory(name="clean", dir="build", haltOnFailure=True),
        steps.FileDownload(name="fetch recent nights", mastersrc=util.Interpolate("shards/%s/recent.db", night),
                           workerdest="shard.db", haltOnFailure=False),
        AnnotatedCommand(
            command=[settings.tcrun, *settings.arguments, *settings.timing, "--annotate", "-v", "--db", "shard.db",
                     "--shard", util.Interpolate("%(prop:shard)s/%(prop:shard_count)s"),
                     "--revision", util.Property("tested_revision"), "--machine", settings.machine],
            links={"report": report_url(settings, night)}, logEnviron=False),
        steps.FileUpload(name="send results", workersrc="shard.db", alwaysRun=True,
                         masterdest=util.Interpolate("shards/%s/%s.db", night, util.Property("shard"))),
    ])


def report_url(settings: Settings, night: Any) -> Any:
    return util.Interpolate("%s/%s/index.html", settings.report_url.rstrip("/"), night)


def nightly_factory(settings: Settings) -> Any:
    night = util.Property("buildnumber")
    # Not a bare number: one forced build of revision 4177 would then stay the newest in history.
    revision = util.Interpolate("%(src::revision:~night-%(prop:buildnumber)s)s")

    def tcrun(name: str, *arguments: str, wrapper: tuple[str, ...] = (), **options: Any) -> Any:
        return steps.ShellCommand(name=name, command=[*wrapper, settings.tcrun, name, "--db", HISTORY, *arguments],
                                  description=name, logEnviron=False, **options)

    return util.BuildFactory([
        steps.RemoveDirectory(name="clean", dir="build", haltOnFailure=True),
        steps.ShellCommand(name="copy recent nights", command=["sh", "-c", COPY_RECENT, settings.tcrun, HISTORY],
                           description="copy", logEnviron=False),
        steps.FileUpload(name="send recent nights", workersrc="recent.db", haltOnFailure=False,
                         masterdest=util.Interpolate("shards/%s/recent.db", night)),
        TriggerShards("shard", settings.shards, name="shards",
                      set_properties={"night": night, "tested_revision": revision}),
        *[steps.FileDownload(name=f"fetch shard {shard}", mastersrc=util.Interpolate(f"shards/%s/{shard}.db", night),
                             workerdest=f"shard-{shard}.db", haltOnFailure=False)
          for shard in range(1, settings.shards + 1)],
        # What did arrive is kept, and merge names what did not.
        tcrun("merge", wrapper=("sh", "-c", 'exec "$@" shard-*.db', "sh")),
        tcrun("compare", doStepIf=lambda step: step.getProperty("buildnumber") > 1),
        tcrun("report", "-o", "report", haltOnFailure=True),
        steps.DirectoryUpload(name="publish", workersrc="report", masterdest=util.Interpolate("reports/%s", night),
                              url=report_url(settings, night), urlText="report"),
    ])


def configure(settings: Settings) -> dict[str, Any]:
    names = list(settings.workers)
    return {
        "title": "tcrun",
        "buildbotURL": f"http://{settings.interface}:{settings.web_port}/",
        "buildbotNetUsageData": None,
        "db": {"db_url": "sqlite:///state.sqlite"},
        "protocols": {"pb": {"port": f"tcp:{settings.worker_port}:interface={settings.interface}"}},
        "www": {"port": f"tcp:{settings.web_port}:interface={settings.interface}"},
        "workers": [worker.Worker(name, password) for name, password in settings.workers.items()],
        "schedulers": [
            schedulers.Nightly(name="nightly", builderNames=["nightly"], hour=settings.hour, minute=0),
            schedulers.ForceScheduler(name="force", builderNames=["nightly"]),
            schedulers.Triggerable(name="shard", builderNames=["shard"]),
        ],
        "builders": [
            util.BuilderConfig(name="nightly", workernames=names[:1], factory=nightly_factory(settings)),
            util.BuilderConfig(name="shard", workernames=names, factory=shard_factory(settings),
                               collapseRequests=False),
        ],
    }


with open("settings.json", encoding="utf-8-sig") as file:
    BuildmasterConfig = configure(Settings(**json.load(file)))
