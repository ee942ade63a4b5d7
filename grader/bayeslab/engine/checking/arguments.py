"""Pickling a corpus once for a whole class, and not once for each student."""

import pickle
from collections import deque
from typing import Any

_MANY_DOCUMENTS = 200


class _PickledCorpus:
    """Unpickles as a plain list of documents."""

    def __init__(self, documents: list[list[str]]) -> None:
        self.documents = [list(document) for document in documents]
        self.data = pickle.dumps(self.documents)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.data,)


_recent: deque[_PickledCorpus] = deque(maxlen=8)


def ready_to_send(argument: Any) -> Any:
    """To compare the training reviews with a copy takes 1 ms, and to pickle them 45 ms."""
    if type(argument) is not list or len(argument) < _MANY_DOCUMENTS:
        return argument
    if set(map(type, argument)) != {list}:
        return argument
    for corpus in _recent:
        if corpus.documents == argument:
            return corpus
    if not all(set(map(type, document)) <= {str} for document in argument):
        return argument  # [[1]] equals [[1.0]], so numbers cannot be looked up like this
    _recent.append(_PickledCorpus(argument))
    return _recent[-1]
