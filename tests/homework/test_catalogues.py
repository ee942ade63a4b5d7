"""Each known mistake on its own task. `bayeslab verify` also tries it on all the other tasks."""

import pytest

from bayeslab.authoring.verify.claims import Claim, problems_with
from bayeslab.engine.checking.catalogue import read_catalogue, source_of
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.workers.pool import Workers
from support import CONFINED, ROOT


@pytest.mark.parametrize("part", Kit.open(ROOT, "all").parts)
def test_each_mistake_is_named_in_its_task_and_right_variants_pass(part):
    kit = Kit.open(ROOT, part)
    catalogue = read_catalogue(kit, part)
    assert catalogue.wrong and catalogue.right
    with Workers(kit, sandbox=CONFINED) as workers:

        def prove(kind, name, variant, mistake=None):
            submission = Submission(name, {"hw.py": source_of(variant, name, kit, part)})
            result = workers.grade(submission, mistake and mistake.tasks[:1], find_slips=False)
            assert not [*problems_with(Claim(kind, name, submission, mistake), result, kit)], name
            return result

        for wrong in catalogue.wrong:
            for form in wrong.forms:
                prove("wrong", wrong.id, form, wrong)
        for right in catalogue.right:
            assert not prove("right", right.id, right).flags, right.id
