import gc

import pytest

from skeleta.gc_tuning import freeze_large_allocation


@pytest.mark.parametrize(("object_count", "is_frozen"), [(10, False), (500_000, True)])
def test_freeze_large_allocation_freezes_only_many_objects(object_count, is_frozen):
    gc.collect()
    threshold, freeze_count = gc.get_threshold(), gc.get_freeze_count()
    try:
        with freeze_large_allocation():
            objects = [[] for _ in range(object_count)]
        assert (gc.get_freeze_count() >= freeze_count + len(objects)) == is_frozen
        assert gc.get_threshold() == threshold
    finally:
        gc.unfreeze()
