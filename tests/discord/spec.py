"""Checks requests against Discord's OpenAPI document, if DISCORD_API_SPEC names a copy of it."""

import json
import os
import pathlib
import re

from jsonschema import Draft202012Validator

PATH = os.environ.get("DISCORD_API_SPEC")
SPEC = PATH and json.loads(pathlib.Path(PATH).read_text())


def faults(method, path, query, body):
    if not SPEC:
        return []
    fits = [it for it in SPEC["paths"] if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", it), path)]
    operation = fits and SPEC["paths"][min(fits, key=lambda it: it.count("{"))].get(method.lower())
    if not operation:
        return [f"{method} {path} is no operation"]
    found = list(set(query) - {parameter["name"] for parameter in operation.get("parameters", [])})
    if content := operation.get("requestBody"):
        schema = content["content"]["application/json"]["schema"] | {"components": SPEC["components"]}
        found += [error.message for error in Draft202012Validator(schema).iter_errors(body)]
    elif body is not None:
        found.append("takes no body")
    return [f"{method} {path}: {fault}" for fault in found]
