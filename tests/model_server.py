"""A loopback server that speaks the Messages API. It is the only fake in the tests."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelServer(ThreadingHTTPServer):
    """Set `reply` or `plan` to a text, or to a function of the request's body; the rest make it misbehave."""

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
        self.error = {"type": "error"}
        self.input_tokens = 100
        # Sent again and again after the reply, with a pause of that many seconds, in place of an ending.
        self.endless = None
        self.hung_up = threading.Event()
        self.plan = "question: What is forgiveness?"
        # When set, the reply stops after its first line until the event is.
        self.gate = None


def is_for_a_plan(request):
    return request["system"].startswith("You plan searches")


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
        hung_up, reply = server.hung_up, server.plan if is_for_a_plan(body) else server.reply
        try:
            if server.status == 200:
                self._stream(reply(body) if callable(reply) else reply)
            else:
                error = {"message": f"refused {self.headers['Authorization']}", **server.error}
                self.wfile.write(json.dumps({"type": "error", "error": error}).encode())
        except ConnectionError:
            hung_up.set()

    def _stream(self, reply):
        server = self.server
        usage = {"input_tokens": server.input_tokens, "cache_read_input_tokens": 20, "output_tokens": 0}
        self._event(
            "message_start", message={"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
        )
        self._event("content_block_start", index=0, content_block={"type": "thinking", "thinking": ""})
        self._event("content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": "quote: [1.2]\n"})
        self._event("content_block_delta", index=0, delta={"type": "signature_delta", "signature": "c2ln"})
        self._event("content_block_stop", index=0)
        self._event("ping")
        self._event("content_block_start", index=1, content_block={"type": "text", "text": ""})
        for line in reply.splitlines(keepends=True):
            for start in range(0, len(line), 7):
                self._event(
                    "content_block_delta", index=1, delta={"type": "text_delta", "text": line[start : start + 7]}
                )
            if server.gate:
                server.gate.wait(300)
        while endless := server.endless:
            self.wfile.write(endless[0])
            time.sleep(endless[1])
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
