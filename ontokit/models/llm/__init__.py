"""The one client for OpenAI-compatible endpoints."""

from ontokit.models.llm.client import LlmClient, open_llm
from ontokit.models.llm.prompts import Json, Prompt, json_object
from ontokit.models.llm.usage import Failure, LlmUsage

__all__ = ["Failure", "Json", "LlmClient", "LlmUsage", "Prompt", "json_object", "open_llm"]
