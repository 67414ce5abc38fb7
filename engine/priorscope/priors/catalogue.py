"""Reading a prior of any family from its description in a file."""

import dataclasses
import difflib
import reprlib
from collections.abc import Collection, Iterable

from priorscope.errors import InputError
from priorscope.priors.base import FAMILIES, Prior
from priorscope.priors.gaussian import Gaussian, MultivariateGaussian

DEEPEST_NESTING = 32


def prior_from_dict(data: object, where: str = "prior", depth: int = 0) -> Prior:
    """The inverse of `Prior.to_dict`. Errors say where in the description they lie."""
    if depth > DEEPEST_NESTING:
        raise InputError(f"priors are nested more than {DEEPEST_NESTING} deep")
    if not isinstance(data, dict) or "kind" not in data:
        raise InputError(f'{where} must be an object with a "kind", not {reprlib.repr(data)}')
    fields = dict(data)
    kind = fields.pop("kind")
    refuse_unknown("kind", [kind if isinstance(kind, str) else str(kind)], sorted(FAMILIES), where)
    family = MultivariateGaussian if kind == Gaussian.kind and "cov" in fields else FAMILIES[kind]
    declared = dataclasses.fields(family)
    refuse_unknown("key", fields, [field.name for field in declared], where)
    for field in declared:
        if field.name not in fields and field.default is dataclasses.MISSING:
            raise InputError(f'{where}: a {kind} prior needs the key "{field.name}"')
    held = fields.get(key := family.child_key)
    if isinstance(held, list):
        fields[key] = [prior_from_dict(each, f"{where}.{key}[{k}]", depth + 1) for k, each in enumerate(held)]
    elif isinstance(held, dict):
        fields[key] = prior_from_dict(held, f"{where}.{key}", depth + 1)
    try:
        return family(**fields)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def refuse_unknown(what: str, names: Iterable[str], known: Collection[str], where: str) -> None:
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name[:100].strip().lower(), known, n=1)
            hint = f'did you mean "{close[0]}"?' if close else f"expected one of {', '.join(known)}"
            raise InputError(f"{where}: unknown {what} {reprlib.repr(name)}; {hint}")
