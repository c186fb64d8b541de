from support import rows

import fimbench
from fimbench.cluster.sweeps import runner
from fimbench.harness.job import Job
from fimbench.harness.records import Status
from fimbench.harness.trials import DataCard, Trial, code_digest


def test_two_workers_on_one_machine_take_one_trial_at_a_time(client):
    # The first name is no file anywhere, so its rows must be sent; the second must not need to be.
    data = {"mine.csv": fimbench.read(rows("xy*2, z")), "T5I2D50": fimbench.dataset("T5I2D50")}
    jobs = [Job(name, "frequent", "auto", options={"min_count": 2}) for name in data]
    trials = [Trial(job, DataCard.of(job, data[job.dataset]), code_digest("auto")) for job in jobs]
    records, finished_before = [], []

    def drawn():
        for trial in trials:
            finished_before.append(len(records))
            yield trial

    with runner(client, ["auto"]) as cluster:
        (machine,) = cluster.machines()
        for record in cluster.run(drawn(), {trials[0].data.digest: data["mine.csv"]}):
            records.append(record)
    assert finished_before == [0, 1]
    assert [(record.status, record.machine) for record in records] == [(Status.OK, machine)] * 2
    expected = [fimbench.count(rows, min_count=2) for rows in data.values()]
    assert [record.answer.count for record in records] == expected
