"""Each known mistake on its own task. `bayeslab verify` also tries it on all the other tasks."""

import pytest

from bayeslab.engine.checking.catalogue import read_catalogue, source_of
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.workers.pool import Workers
from support import CONFINED, ROOT, lost


@pytest.mark.parametrize("part", Kit.open(ROOT, "all").parts)
def test_each_mistake_is_named_in_its_task_and_right_variants_pass(part):
    kit = Kit.open(ROOT, part)
    catalogue = read_catalogue(kit, part)
    assert catalogue.wrong and catalogue.right
    with Workers(kit, sandbox=CONFINED) as workers:

        def grade(variant, name, tasks=None):
            submission = Submission(name, {"hw.py": source_of(variant, name, kit, part)})
            result = workers.grade(submission, tasks, find_slips=False)
            assert not result.fault, name
            return result

        for wrong in catalogue.wrong:
            for form in wrong.forms:
                result = grade(form, wrong.id, wrong.tasks[:1])
                assert lost(result), wrong.id
                assert [found.id for found in result.mistakes] == [wrong.id]
        for right in catalogue.right:
            result = grade(right, right.id)
            assert not lost(result) and not result.flags, right.id
