"""What is asked, and the shape that its answer must have."""

import json
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    schema: Json

    def messages(self) -> list[dict[str, str]]:
        # Not every server shows the model the schema.
        system = f"{self.system}\nReply with JSON only, in this schema: {json.dumps(self.schema)}"
        return [
            {"role": role, "content": text.encode("utf-8", "replace").decode()}
            for role, text in (("system", system), ("user", self.user))
        ]


def json_object(**properties: Json) -> Json:
    """An object's schema, in the form that strict mode demands."""
    required = list(properties)
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
