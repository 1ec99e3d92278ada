"""Servers that make the lab's cluster misbehave. They listen on the node's loopback, and obey one file.

The gateway is a load balancer before the API server: `throttle` answers 429, and `hang` passes nothing on.
`expire` makes watches ask for a history that the API server has dropped. It is also an HTTPS proxy, for the
API server alone. The webhook judges DaemonSets: `reject`, `alter`, or `alter-unless-dry-run`.
"""

import base64
import contextlib
import json
import re
import select
import socket
import ssl
import threading
import time
from http.client import HTTPSConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.lab.commands import module
from tests.lab.layout import KUBECONFIGS, NODE_IP

GATEWAY_PORT, WEBHOOK_PORT = 8001, 8443
MOOD, REQUESTS = Path("/tmp/mood"), Path("/tmp/requests")
CERTIFICATE, KEY = "/tmp/servers.crt", "/tmp/servers.key"


def mood():
    return MOOD.read_text() if MOOD.exists() else ""


def note(line):
    with REQUESTS.open("a") as file:
        file.write(f"{line}\n")


class Handler(BaseHTTPRequestHandler):
    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def answer(self, status, content, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Gateway(Handler):
    def do_GET(self):
        body, path = self.body(), self.path
        if mood() == "throttle":
            note("429")
            return self.answer(429, b'{"message": "Too many requests"}', **{"Retry-After": "1"})
        if mood() == "expire" and "watch=1" in path:
            path = re.sub(r"resourceVersion=\d+", "resourceVersion=1", path)
        self.hang()
        trust = ssl.create_default_context(cafile=KUBECONFIGS / "pki/apiserver.crt")
        with contextlib.suppress(OSError), contextlib.closing(HTTPSConnection(NODE_IP, context=trust)) as server:
            server.request(self.command, path, body, dict(self.headers))
            response = server.getresponse()
            self.answer(response.status, b"")
            while chunk := response.read1():
                if b'"code":410' in chunk:
                    note("410")
                self.hang()
                self.wfile.write(chunk)
        return None

    do_POST = do_PATCH = do_DELETE = do_GET

    def hang(self):
        while mood() == "hang":
            time.sleep(0.1)

    def do_CONNECT(self):
        note(f"CONNECT {self.path} {self.headers['Proxy-Authorization']}")
        with contextlib.suppress(OSError), socket.create_connection((NODE_IP, 443)) as server:
            self.answer(200, b"")
            peers = {server: self.connection, self.connection: server}
            while data := (ready := select.select(peers, [], [])[0][0]).recv(65536):
                peers[ready].sendall(data)


class Webhook(Handler):
    def do_POST(self):
        request = json.loads(self.body())["request"]
        response = {"uid": request["uid"], "allowed": mood() != "reject", "status": {"message": "change freeze"}}
        alters = mood() == "alter" or (mood() == "alter-unless-dry-run" and not request["dryRun"])
        if alters:
            old = request["oldObject"]["spec"]["template"]
            patch = json.dumps([{"op": "replace", "path": "/spec/template", "value": old}])
            response |= {"patchType": "JSONPatch", "patch": base64.b64encode(patch.encode()).decode()}
        review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
        self.answer(200, json.dumps(review).encode())


@contextlib.contextmanager
def serving(lab):
    """Runs both servers on the lab's node. Yields a function that sets their mood."""
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=lab"
    lab.run(
        [*certify.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", KEY, "-out", CERTIFICATE], check=True
    )
    with lab.background(module("servers")):
        lab.wait_for(lambda: lab.exists(REQUESTS), "the servers to listen")
        yield lambda text: lab.write(MOOD, text)


def main():
    gateway = ThreadingHTTPServer(("127.0.0.1", GATEWAY_PORT), Gateway)
    webhook = ThreadingHTTPServer(("127.0.0.1", WEBHOOK_PORT), Webhook)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(CERTIFICATE, KEY)
    webhook.socket = tls.wrap_socket(webhook.socket, server_side=True)
    threading.Thread(target=webhook.serve_forever, daemon=True).start()
    REQUESTS.touch()
    gateway.serve_forever()


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 64
    main()
