"""Runs a sweep's trials on a cluster, one at a time on each machine."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from distributed import Client, KilledWorker

from fimbench.cluster.connection import connect, patience, require, workers_of
from fimbench.cluster.pool import Constant, Future
from fimbench.errors import FimbenchError, Unavailable
from fimbench.harness.machine import Machine, this_machine
from fimbench.harness.records import Record, Status
from fimbench.harness.supervisor import run_trial
from fimbench.harness.trials import Trial, code_digest

LOOK_EVERY = 1.0  # seconds between looks for machines that have left


@contextmanager
def runner(cluster: Any, algorithms: list[str]) -> Iterator["ClusterRunner"]:
    with connect(cluster) as client:
        for algo in algorithms:
            try:
                code_digest(algo)
            except Unavailable:
                continue  # the sweep skips it
            require(client, f"the algorithm {algo}", code_digest, algo)
        yield ClusterRunner(client)


@dataclass
class _Host:
    """A machine, however many workers it has. They may restart, so tasks go by network address."""

    machine: Machine
    addresses: set[str] = field(default_factory=set)
    seen: float = field(default_factory=time.monotonic)


class ClusterRunner:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.hosts: dict[str, _Host] = {}
        self.sent: dict[str, Future] = {}
        machines = client.run(this_machine)
        for worker, known in workers_of(client).items():
            if machine := machines.get(worker):
                self.hosts.setdefault(machine.host, _Host(machine)).addresses.add(known["host"])

    def machines(self) -> list[Machine]:
        return [host.machine for host in self.hosts.values()]

    def run(self, trials: Iterator[Trial], data: Mapping[str, Any]) -> Iterator[Record]:
        busy: dict[str, tuple[Trial, Future]] = {}
        orphans: list[Trial] = []
        finished = Event()
        while True:
            for name in self.hosts.keys() - busy.keys():
                if trial := orphans.pop() if orphans else next(trials, None):
                    busy[name] = trial, self._start(trial, data, self.hosts[name])
                    busy[name][1].add_done_callback(lambda _: finished.set())
            if not busy:
                return
            finished.wait(LOOK_EVERY)
            finished.clear()
            self._drop_lost_hosts()
            for name, (trial, future) in list(busy.items()):
                if name not in self.hosts:
                    future.cancel()
                    orphans.append(busy.pop(name)[0])
                elif future.done():
                    del busy[name]
                    yield _record(trial, future, self.hosts[name].machine)

    def _start(self, trial: Trial, data: Mapping[str, Any], host: _Host) -> Future:
        """A worker loads catalogue data itself. A user's own data is sent, once."""
        digest = trial.data.digest
        if not trial.job.catalogued and digest not in self.sent:
            self.sent[digest] = self.client.submit(Constant(data[digest]), pure=False)
        places = sorted(host.addresses)
        return self.client.submit(
            run_trial, trial, self.sent.get(digest), workers=places, pure=False
        )

    def _drop_lost_hosts(self) -> None:
        present, now = (
            {known["host"] for known in workers_of(self.client).values()},
            time.monotonic(),
        )
        for name, host in list(self.hosts.items()):
            if host.addresses & present:
                host.seen = now
            elif now - host.seen > 6 * patience():
                del self.hosts[name]
        if not self.hosts:
            raise FimbenchError("The cluster has lost its workers. The same command does the rest.")


def _record(trial: Trial, future: Future, machine: Machine) -> Record:
    try:
        return future.result()
    except KilledWorker:
        return Record.failed(trial, machine, Status.CRASHED, "its worker died each time")
