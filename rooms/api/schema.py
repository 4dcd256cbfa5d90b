"""The commands' part of the OpenAPI schema, made from the types that validate them."""

from typing import Any, get_args

import msgspec

from rooms.commands import Command


def _for_openapi(schema: Any, definitions: dict[str, Any]) -> Any:
    """JSON Schema in the older dialect of OpenAPI 3.0, with references filled in."""
    if isinstance(schema, list):
        return [_for_openapi(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _for_openapi(definitions[schema["$ref"]], definitions)
    if "prefixItems" in schema:
        schema = {**schema, "items": schema["prefixItems"][0]}
    result = {key: _for_openapi(value, definitions) for key, value in schema.items() if key != "prefixItems"}
    if "anyOf" in result:
        options = [option for option in result.pop("anyOf") if option != {"type": "null"}]
        result = options[0] if len(options) == 1 else {"anyOf": options}
    return result


def schema_of(kind: Any) -> dict[str, Any]:
    """Of a struct, or a union of them."""
    schemas, definitions = msgspec.json.schema_components(get_args(kind) or [kind], ref_template="{name}")
    first, *others = _for_openapi(list(schemas), definitions)
    return {"oneOf": [first, *others]} if others else dict(first)


COMMAND = schema_of(Command)
