"""Properties of the one function that applies people's decisions to a result."""

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bayeslab.classroom.decisions.decision import Decision, in_force
from bayeslab.classroom.decisions.rubric import read_rubric, rubrics
from bayeslab.classroom.grades.arithmetic import AWAITING, UNSETTLED, apply, basis_now
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.reports.final_grade import losses
from made_up_class import ESSAY, MadeUpGrader, work

KIT = Kit.open(parts="bpe")
RUBRICS = rubrics(KIT, [])
TASK = "merge_pair"  # 20 points


def result(answer="An answer.", score=20):
    text = work(answer, **{TASK: score})
    return MadeUpGrader(KIT).grade(Submission("ana", {"hw.py": text.encode()}))


def final_grade(raw, decisions):
    return apply(HandIn("ana", []), raw, decisions, KIT, RUBRICS)


def decision(kind="score", **fields):
    return Decision(**{"id": repr(fields), "by": "Mo", "at": "2027", "kind": kind} | fields)


def score(raw, earlier, question, points, covers=()):
    """A score that is given to a student whose result and decisions are these."""
    basis = basis_now(final_grade(raw, earlier), question, KIT, covers)
    return decision(question=question, points=points, basis=basis)


@st.composite
def cases(draw):
    """A result with an unmarked answer, and any mixture of decisions about the rest."""
    raw, made = result(score=draw(st.integers(0, 20))), []
    for question, most in ((TASK, 20), ("", 120)):
        if draw(st.booleans()):
            made.append(score(raw, made, question, draw(st.integers(0, most))))
        if draw(st.booleans()):
            amount = {"points": draw(st.integers(-100, 50)), "percent": draw(st.booleans())}
            made.append(decision("adjust", question=question, **amount))
    return raw, made


@given(cases(), st.integers(0, 6), st.integers(0, 6))
def test_a_mark_never_lowers_a_grade(case, low, high):
    raw, made = case
    low, high = sorted((low, high))
    unmarked = final_grade(raw, made)
    lower, higher = (final_grade(raw, [*made, score(raw, made, ESSAY, p)]) for p in (low, high))
    assert unmarked.withheld == AWAITING and not lower.withheld
    assert unmarked.result.score <= lower.result.score <= higher.result.score
    assert lower.result.max_score == higher.result.max_score == 106


@given(st.sampled_from([TASK, ""]), st.integers(0, 20), st.integers(0, 20), st.integers(0, 20))
def test_an_override_that_raised_a_score_never_holds_it_down(question, before, given, after):
    rest = 0 if question else 80
    override = score(result("", before), [], question, rest + given)
    regraded = final_grade(result("", after), [override]).result.score
    assert regraded == 80 + (max(given, after) if given >= before else given)


@given(cases(), st.randoms())
def test_the_order_of_decisions_does_not_matter_and_the_losses_add_up(case, random):
    raw, made = case
    made.append(score(raw, made, ESSAY, 4))
    final = final_grade(raw, made)
    assert final_grade(raw, random.sample(made, len(made))).result == final.result
    lost = sum(loss.points for loss in losses(final, final.result))
    assert abs(106 - lost - final.result.score) < 1e-3
    assert raw == result(score=raw.tasks[1].score)


def test_a_blank_answer_is_zero_by_itself_and_an_unreadable_one_is_not():
    blank = final_grade(result(""), [])
    assert (blank.result.score, blank.result.max_score, blank.withheld) == (100, 106, "")
    unreadable = result("")
    unreadable.answers[0].unreadable = True
    assert final_grade(unreadable, []).withheld == AWAITING


def test_differing_decisions_are_a_conflict_until_one_replaces_both():
    one, other = decision(question=ESSAY, points=2), decision(question=ESSAY, points=5, by="Li")
    clash = final_grade(result(), in_force([one, other]))
    assert clash.withheld == UNSETTLED and "Li and Mo differ" in clash.problems[0]
    assert final_grade(result(), [one, replace(other, points=2)]).result.score == 102
    third = decision(question=ESSAY, points=3, replaces=(one.id, other.id), action="3")
    assert final_grade(result(), in_force([third, other, one])).result.score == 103
    assert in_force([one, other, third, decision("undo", text="3")]) == [one, other]


def test_ticks_are_worth_what_their_items_are_worth_now():
    mark = decision(question=ESSAY, ticks=("a", "b"))

    def marked(**points):
        rubric = read_rubric("")
        item = RUBRICS[ESSAY].items["shared"]
        rubric.items = {name: replace(item, points=value) for name, value in points.items()}
        return apply(HandIn("ana", []), result(), [mark], KIT, {ESSAY: rubric})

    assert [marked(a=1, b=b).result.score for b in (2, 0.5, 9, -9)] == [103, 101.5, 106, 100]
    assert marked(a=1).withheld == UNSETTLED


def test_a_prose_rubric_is_split_into_items_that_keep_their_names():
    prose = (
        "3: finds the second derivative, and says\nwhy.\n1 point: concludes.\nA Hessian will do."
    )
    rubric = read_rubric(prose)
    assert [(item.points, item.text) for item in rubric.items.values()] == [
        (3, "finds the second derivative, and says why."),
        (1, "concludes."),
    ]
    assert rubric.guidance == ["A Hessian will do."]
    edited = read_rubric("-1: rambles.\n" + prose.replace("3:", "2.5:"))
    assert [edited.items[name].points for name in rubric.items] == [2.5, 1]
