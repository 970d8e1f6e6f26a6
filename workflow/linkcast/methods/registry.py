"""Methods by name, with their parameters checked."""

from collections.abc import Container, Mapping, Sequence
from importlib import import_module
from itertools import product
from typing import Any

from linkcast.errors import InputError, unknown
from linkcast.methods.base import Method
from linkcast.methods.names import METHODS, TASK_PARAMETERS, is_plug_in, module_of, name_of
from linkcast.methods.plug_ins import PlugIn
from linkcast.tasks.registry import Predict


def method(name: str, /, **parameters: Any) -> Method:
    """An unfitted method.

    Parameters:
        name: One of the built-in names, or `module:Class` for a method of your own.
        parameters: The method's own, and two that every method takes. `predict` is "new", "all" or
            "next". `horizon` is a duration such as "7d", or a number in the unit of the times.
            An unknown or invalid parameter raises InputError.

    >>> import linkcast
    >>> linkcast.method("katz", beta=0.01)
    Katz(beta=0.01)
    """
    if name not in METHODS and not is_plug_in(name):
        raise unknown("method", name, METHODS)
    try:
        kind = getattr(import_module(module_of(name)), METHODS.get(name, name).partition(":")[2])
        if not (isinstance(kind, type) and issubclass(kind, Method)):
            return PlugIn.made(kind, parameters)
    except (ImportError, AttributeError, SyntaxError, TypeError) as error:
        raise InputError(f"{name} cannot be loaded: {error}") from None
    try:
        return kind().set_params(**parameters) if parameters else kind()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def as_method(given: Any) -> Method:
    """Any object with `fit` and `score`, as a Method."""
    return given if isinstance(given, Method) else PlugIn(given)


def shared_settings(given: Any, **shared: Any) -> Method:
    """A method by name, with those of a run's settings that it has.

    An object keeps its own settings and takes only the run's task, in a copy.
    """
    if not isinstance(given, str):
        return as_method(given).for_task(**_among(shared, TASK_PARAMETERS))
    return method(given, **_among(shared, method(given).get_params()))


def labelled(methods: Any) -> dict[str, Any]:
    """Names or objects, each under a label of its own."""
    if isinstance(methods, Mapping):
        return dict(methods)
    found: dict[str, Any] = {}
    for given in [methods] if isinstance(methods, str) or hasattr(methods, "fit") else methods:
        label = name = given if isinstance(given, str) else name_of(given)
        repeat = 1
        while found.get(label, given) is not given:
            repeat += 1
            label = f"{name}_{repeat}"
        found[label] = given
    return found


def sweep(name: str, parameters: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """By label, the parameters for each combination of those that are lists of values."""
    first = {
        key: own[0] if own and isinstance(own, list) else own for key, own in parameters.items()
    }
    defaults = method(name, **first if is_plug_in(name) else {}).get_params()
    swept = {key: own for key, own in parameters.items() if _is_sweep(own, defaults.get(key))}
    labelled = {}
    for values in product(*swept.values()):
        chosen = dict(zip(swept, values, strict=True))
        varied = ", ".join(f"{key}={chosen[key]}" for key in swept if len(swept[key]) > 1)
        method(name, **parameters | chosen)  # which checks them
        labelled[f"{name}[{varied}]" if varied else name] = parameters | chosen
    return labelled


def built(
    variants: Mapping[str, Sequence[Any]],
    seed: int,
    predict: Predict = "new",
    horizon: str | float | None = None,
) -> dict[str, Method]:
    """By label, the method of each name and parameters, for the run's task.

    The run's seed goes to those that take one and have none.
    """
    task = {"predict": predict, "horizon": horizon}
    methods = {label: method(name, **own | task) for label, (name, own) in variants.items()}
    for label, (_, own) in variants.items():
        if "seed" in methods[label].get_params() and "seed" not in own:
            methods[label].set_params(seed=seed)
    return methods


def _among(settings: Mapping[str, Any], names: Container[str]) -> dict[str, Any]:
    return {key: settings[key] for key in settings if key in names}


def _is_sweep(value: object, default: object) -> bool:
    """A parameter that takes a list itself is swept by a list of lists."""
    if not (isinstance(value, list) and value):
        return False
    return not isinstance(default, tuple) or isinstance(value[0], list)
