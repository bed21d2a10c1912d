"""An OpenID Connect provider on loopback, which signs in whoever types an address."""

import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

_FORM = '<form method="post"><input name="email" aria-label="Email"><button>Authorize</button></form>'


class IdentityProvider(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(parameters={"kid": "only"})
        self.claims_by_code = {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        if self.path.startswith("/authorize"):
            self._send(_FORM, "text/html")
        elif self.path == "/keys":
            self._send(json.dumps({"keys": [self.server.key.as_dict(private=False)]}))
        else:
            endpoints = {"authorization_endpoint": f"{url}/authorize", "token_endpoint": f"{url}/token"}
            self._send(json.dumps({"issuer": url, "jwks_uri": f"{url}/keys", **endpoints}))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            token = jwt.encode(
                {"alg": "RS256", "kid": "only"}, self.server.claims_by_code.pop(form["code"]), self.server.key
            )
            self._send(json.dumps({"access_token": "unused", "token_type": "Bearer", "id_token": token}))
            return
        request, code, now = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_hex(), int(time.time())
        self.server.claims_by_code[code] = {
            "iss": self.server.url,
            "aud": request["client_id"],
            "nonce": request["nonce"],
            "iat": now,
            "exp": now + 600,
            "sub": form["email"],
            "email": form["email"].removeprefix("unverified:"),
            "email_verified": not form["email"].startswith("unverified:"),
        }
        self.send_response(302)
        self.send_header(
            "Location", f"{request['redirect_uri']}?{urlencode({'code': code, 'state': request['state']})}"
        )
        self.end_headers()

    def _send(self, body, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
