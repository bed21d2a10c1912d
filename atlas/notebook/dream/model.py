"""Dream's calls to the model: short, never retried, and given up for the run when the server does not answer."""

import re
from importlib.resources import files

from atlas.answering import Endpoint
from atlas.answering.model import Reply
from atlas.messages import say
from atlas.notebook.dream.report import DreamReport

MAX_OUTPUT_TOKENS = 700

# Lenient about bullets and bold, as answers are.
_LINE = re.compile(r"[\s*#>•-]*([a-z]+(?: \d+)?)[\s*]*:[\s*]*(.+)", re.IGNORECASE)

Fields = list[tuple[str, str]]


class Model:
    def __init__(self, endpoint: Endpoint, report: DreamReport) -> None:
        self.name = endpoint.model
        self._endpoint = endpoint
        self._report = report

    def ask(self, prompt_file: str, content: str, **values: str) -> Fields | None:
        """The reply's complete `name: value` lines, or None if the work must wait for another run."""
        if self._report.failed:
            return None
        body = {
            "model": self.name,
            "max_tokens": MAX_OUTPUT_TOKENS,
            "system": (files(__package__) / prompt_file).read_text(encoding="utf-8").format(**values),
            "messages": [{"role": "user", "content": content}],
            "stream": True,
        }
        reply = Reply(self._endpoint, body)
        fields = [(found[1].lower(), found[2].strip()) for line in reply.lines() if (found := _LINE.match(line))]
        # A reply that was refused or too long would be so again. One that never ended may do better tomorrow.
        if reply.failure and "output" not in reply.tokens:
            self._report.failed = True
            self._report.notice(say("dream.model_failed", cause=reply.failure))
            return None
        return fields
