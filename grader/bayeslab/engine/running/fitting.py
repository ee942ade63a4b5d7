"""Making a stand-in take and return what the student's own function does."""

import ast
import inspect
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

from bayeslab.engine.running.protocol import Form

_FORMS: dict[str, Form] = {form: form for form in get_args(Form)}


def form_of(value: Any) -> Form:
    return _FORMS.get(type(value).__name__, "")


def in_form(value: Any, form: Form) -> Any:
    """The caller may count on what only a Counter or a CSR matrix can do."""
    if isinstance(value, dict) and form in ("Counter", "defaultdict"):
        return Counter(value) if form == "Counter" else defaultdict(int, value)
    sparse = sys.modules.get("scipy.sparse")
    if sparse and sparse.issparse(value) and hasattr(sparse, form):
        return getattr(sparse, form)(value)
    return value


def called_like(own: Callable[..., Any], stand_in: Callable[..., Any]) -> Callable[..., Any]:
    """Beside the student's code: arguments go by position, whatever names the student chose."""
    with suppress(ValueError):  # a built-in may have no signature
        signature = inspect.signature(own)

        def adapted(*args: Any, **kwargs: Any) -> Any:
            bound = signature.bind(*args, **kwargs)
            return stand_in(*bound.args, **bound.kwargs)

        return adapted
    return stand_in


def fitted_to(
    parameters: ast.arguments, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Beside the reference: without the arguments that only the student's function has."""
    if parameters.vararg or parameters.kwarg:
        return args, kwargs
    positional = [parameter.arg for parameter in [*parameters.posonlyargs, *parameters.args]]
    known = {*positional, *(parameter.arg for parameter in parameters.kwonlyargs)}
    named = {name: value for name, value in kwargs.items() if name in known}
    required = positional[len(args) : len(positional) - len(parameters.defaults)]
    # Behind a decorator, the student's names for them cannot be looked up.
    others = (value for name, value in kwargs.items() if name not in known)
    named |= zip((name for name in required if name not in kwargs), others, strict=False)
    return args[: len(positional)], named
