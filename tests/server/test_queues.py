import threading

import pytest

from mamba.server import Priority, QueueFull
from mamba.server.config import QueueSettings
from mamba.server.loop import Loop
from mamba.server.pool import Pool
from mamba.server.queues import FairQueue, Task
from tests.servers import PATIENCE, wait_until

INTERACTIVE, BULK = Priority


def queue_of(*tasks, **settings):
    queue = FairQueue(QueueSettings(**settings))
    for name, client, priority, *lane in tasks:
        queue.put(Task(name, client, priority, lane[0] if lane else None, 0))
    return queue


def one_at_a_time(queue):
    order = []
    while task := queue.take():
        order.append(task.work)
        queue.done(task)
    return order


def all_at_once(queue):
    return list(iter(queue.take, None))


def test_first_in_first_out_within_a_priority():
    queue = queue_of(*[(n, "a", BULK, f"host {n % 3}") for n in range(20)])
    assert one_at_a_time(queue) == list(range(20))


def test_interactive_goes_ahead_of_bulk():
    queue = queue_of(("batch", "a", BULK), ("small", "a", INTERACTIVE))
    assert one_at_a_time(queue) == ["small", "batch"]


def test_bulk_still_advances():
    queue = queue_of(*[("i", "a", INTERACTIVE)] * 7, *[("B", "b", BULK)] * 2, bulk_every=3)
    assert "".join(one_at_a_time(queue)) == "iiiBiiiBi"


def test_bulk_that_is_running_gets_no_further_turn():
    tasks = [*[("i", "a", INTERACTIVE)] * 7, *[("B", "b", BULK)] * 2]
    queue = queue_of(*tasks, bulk_every=3, workers=20)
    assert "".join(task.work for task in all_at_once(queue)) == "iiiBiiiiB"


def test_bulk_leaves_one_worker_free():
    assert len(all_at_once(queue_of(*[(n, f"client {n}", BULK) for n in range(9)], workers=3))) == 2


def test_clients_take_turns():
    queue = queue_of(*[(name, name, BULK) for name in "aaaabbc"])
    assert "".join(one_at_a_time(queue)) == "abcabaa"


def test_a_stalled_host_holds_only_its_share():
    tasks = [(n, f"client {n}", BULK, "stalled") for n in range(20)]
    queue = queue_of(*tasks, ("other", "client 19", BULK, "fine"), workers=32, lane_workers=8)
    running = all_at_once(queue)
    assert [task.work for task in running] == [*range(8), "other"]
    queue.done(running[0])
    assert [task.work for task in all_at_once(queue)] == [8]


def test_one_client_holds_only_its_share_but_its_small_requests_still_run():
    queue = queue_of(*[(n, "a", BULK, f"host {n}") for n in range(9)], workers=8, client_workers=4)
    assert len(all_at_once(queue)) == 4
    for _ in range(9):
        queue.put(Task("small", "a", INTERACTIVE, None, 0))
    assert len(all_at_once(queue)) == 2


def test_a_cap_leaves_a_worker_however_few_there_are():
    queue = queue_of(*[(n, "a", INTERACTIVE) for n in range(9)], workers=4, client_workers=16)
    assert len(all_at_once(queue)) == 3


def test_a_queue_full_of_bulk_work_has_room_for_small_requests():
    pool = Pool("tag", QueueSettings(workers=1, size=1), Loop())
    began, gate = threading.Event(), threading.Event()
    pool.submit(lambda: (began.set(), gate.wait()), "a", BULK)
    assert began.wait(PATIENCE)
    pool.submit(int, "a", BULK)
    with pytest.raises(QueueFull, match=r"queues\.tag\.size"):
        pool.submit(int, "a", BULK)
    pool.submit(int, "a", INTERACTIVE)
    gate.set()
    wait_until(lambda: pool.idle)
    assert pool.work_seconds.count == 3


def test_all_workers_run_side_by_side():
    pool, barrier = Pool("download", QueueSettings(workers=8), Loop()), threading.Barrier(9)
    for _ in range(3):
        for _ in range(8):
            pool.submit(barrier.wait, "a", INTERACTIVE)
        barrier.wait(PATIENCE)
    wait_until(lambda: pool.work_seconds.count == 24)


def test_no_wake_up_is_lost_between_threads():
    pool = Pool(
        "tag", QueueSettings(workers=3, size=10_000, client_workers=1, lane_workers=1), Loop()
    )
    done = []

    def submit_many(client):
        for n in range(1000):
            pool.submit(lambda: done.append(1), client, Priority(n % 2), f"host {n % 3}")

    for client in "abcd":
        threading.Thread(target=submit_many, args=[client]).start()
    wait_until(lambda: len(done) == 4000)


def test_tasks_that_turn_out_long_after_brief_ones_still_get_every_worker():
    pool = Pool("tag", QueueSettings(workers=4, size=10_000), Loop())
    for _ in range(20):
        barrier = threading.Barrier(5)
        for work in [int] * 200 + [barrier.wait] * 4:
            pool.submit(work, "client", Priority.INTERACTIVE)
        assert barrier.wait(timeout=60) in range(5)
