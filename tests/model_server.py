"""A loopback server that speaks the Messages API. It is the only fake in the tests."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelServer(ThreadingHTTPServer):
    """Set `reply` to a text, or to a function of the request's body; the rest make it misbehave."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self):
        self.requests = []
        self.headers = []
        self.reply = "quote: [1.1]"
        self.status = 200
        self.stop_reason = "end_turn"
        self.error_event = False
        # When set, the reply stops after its first line until the event is.
        self.gate = None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        server.headers.append(dict(self.headers))
        self.send_response(server.status)
        self.send_header("Content-Type", "text/event-stream" if server.status == 200 else "application/json")
        self.send_header("Retry-After", "3600")
        self.end_headers()
        with suppress(ConnectionError):
            if server.status == 200:
                self._stream(server.reply(body) if callable(server.reply) else server.reply)
            else:
                error = {"type": "error", "message": f"refused {self.headers['Authorization']}"}
                self.wfile.write(json.dumps({"type": "error", "error": error}).encode())

    def _stream(self, reply):
        server = self.server
        usage = {"input_tokens": 100, "cache_read_input_tokens": 20, "output_tokens": 0}
        self._event(
            "message_start", message={"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
        )
        self._event("content_block_start", index=0, content_block={"type": "thinking", "thinking": ""})
        self._event("content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": "quote: [1.2]\n"})
        self._event("content_block_start", index=1, content_block={"type": "text", "text": ""})
        for line in reply.splitlines(keepends=True):
            for start in range(0, len(line), 7):
                self._event(
                    "content_block_delta", index=1, delta={"type": "text_delta", "text": line[start : start + 7]}
                )
            if server.gate:
                server.gate.wait(300)
        if server.error_event:
            self._event("error", error={"type": "overloaded_error", "message": "Overloaded"})
        elif server.stop_reason:
            self._event("message_delta", delta={"stop_reason": server.stop_reason}, usage={"output_tokens": 30})
            self._event("message_stop")

    def _event(self, kind, **fields):
        self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())

    def log_message(self, *_):
        pass


def serving(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
