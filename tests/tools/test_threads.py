import os
import threading
from itertools import count, islice

import pytest

from virgule.tools.threads import map_in_order, usable_cores


def test_results_keep_their_order_and_an_endless_input_is_read_only_a_little_ahead():
    second_is_done, numbers = threading.Event(), count()

    def square(number):
        if number == 0:
            assert second_is_done.wait(30)
        second_is_done.set()
        return number**2

    assert list(islice(map_in_order(square, numbers, threads=2), 4)) == [0, 1, 4, 9]
    assert next(numbers) < 50


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_cores_that_the_process_may_not_use_are_not_counted():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
