"""A corpus that is pickled once arrives as each check gave it."""

import pickle

from hypothesis import given
from hypothesis import strategies as st

from bayeslab.engine.checking.caller import ready_to_send


def as_received(argument):
    return pickle.loads(pickle.dumps(ready_to_send(argument)))


@given(st.lists(st.lists(st.sampled_from(["a", "b", 1, 1.0, True]), max_size=2), max_size=2))
def test_any_corpus_arrives_as_it_is(documents):
    corpus = [list(document) for document in documents * 200]
    assert repr(as_received(corpus)) == repr(corpus)


def test_a_change_between_two_calls_arrives():
    corpus = [["a"] for _ in range(200)]
    assert ready_to_send(corpus) is ready_to_send(corpus) is not corpus
    corpus[-1].append("b")
    assert as_received(corpus) == corpus
