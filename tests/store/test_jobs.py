import pytest

from mamba.store import DiskLimits, NotFoundError, QuotaError
from mamba.store.job_tables import Batch, State
from mamba.store.jobs import JobStore

BATCHES = [(0, [b"a", b"b"]), (0, [b"c", b"d", b"e"])]


@pytest.fixture
def store(tmp_path):
    return JobStore(tmp_path, DiskLimits())


def worked_on(store, wanted=None):
    """A job whose every wanted batch has a result, and which nobody holds."""
    job = store.create("kind", "client", b"plan", BATCHES, wanted)
    claim = store.claim(job.id)
    store.resume(claim, "first")
    for batch in store.unfinished(job.id, 0, job.wanted):
        store.add_result(claim, batch, store.lines(job.id, batch).upper(), 0, b"[]")
    claim.release()
    return job.id


def test_a_batch_is_cut_where_the_job_will_pause(store):
    job_id = worked_on(store, wanted=3)
    assert [b"".join(store.read(job_id, result)) for result in store.results(job_id)] == [
        b"A\nB",
        b"C",
    ]
    assert store.want_more(job_id, 1).wanted == 4
    assert store.unfinished(job_id, 0, 5) == [Batch(3, 1, 0, 1), Batch(4, 1, 0, 1)]


def test_one_claim_at_a_time(store):
    job_id = worked_on(store)
    claim = store.claim(job_id)
    assert store.claim(job_id) is None
    claim.release()
    assert store.claim(job_id)


def test_resuming_redoes_only_what_a_power_cut_damaged(store, tmp_path):
    job_id = worked_on(store)
    (tmp_path / "results" / job_id).write_bytes(b"A\nBC\0\0\0\0")
    job = store.resume(store.claim(job_id), "first")
    assert (job.done, job.restarts) == (2, 0)
    assert store.unfinished(job_id, 0, 5) == [Batch(2, 3, 0, 5)]


def test_another_fingerprint_starts_again(store):
    job_id = worked_on(store, wanted=2)
    job = store.resume(store.claim(job_id), "second")
    assert (job.done, job.restarts, job.fingerprint, store.results(job_id)) == (0, 1, "second", [])


def test_an_ended_job_keeps_no_plan_and_stays_ended(store):
    job_id = worked_on(store)
    store.end(job_id, State.CANCELLED)
    assert store.end(job_id, State.DONE).state == store.want_more(job_id, 1).state == "cancelled"
    with pytest.raises(NotFoundError):
        store.plan(job_id)


def test_a_paused_job_expires_with_its_file_and_its_quota(tmp_path):
    now = 0
    store = JobStore(tmp_path, DiskLimits(max_bytes_per_client=6000, keep_hours=1), lambda: now)
    job_id = worked_on(store, wanted=2)
    assert store.pause(store.claim(job_id)).state == State.PAUSED
    with pytest.raises(QuotaError):
        worked_on(store)
    now = 3601
    with pytest.raises(NotFoundError):
        store.get(job_id)
    store.expire()
    assert not list((tmp_path / "results").iterdir())
    assert store.get(worked_on(store)).done == 5
