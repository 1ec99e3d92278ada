"""A program in a container, over the API server's WebSocket. Its input is never closed, so protocol v4 will do."""

import ssl
from contextlib import suppress

import websocket
from kubernetes.stream.ws_client import websocket_proxycare

from gputui.sources.cluster import ClusterError
from gputui.sources.host import Unreachable
from gputui.sources.kubeconfig import Connection
from gputui.stack.configs import dig, read_json

_STDIN, _STDOUT, _STATUS = b"\0", b"\1", b"\3"
_FRAME = 1 << 15


def _tls(connection: Connection) -> dict[str, object]:
    settings = connection.configuration
    options = {
        "cert_reqs": ssl.CERT_REQUIRED if settings.verify_ssl else ssl.CERT_NONE,
        "check_hostname": bool(settings.verify_ssl),
        "ca_certs": settings.ssl_ca_cert,
        "certfile": settings.cert_file,
        "keyfile": settings.key_file,
        "server_hostname": settings.tls_server_name,
    }
    return {name: value for name, value in options.items() if value is not None}


class ExecChannel:
    def __init__(self, connection: Connection, path: str) -> None:
        """The library's own `stream` drops the headers that impersonate, and would act with more rights."""
        url, settings = f"ws{connection.server.removeprefix('http')}{path}", connection.configuration
        proxy = websocket_proxycare({}, settings, url, None) if settings.proxy else {"http_no_proxy": ["*"]}
        self._said = b""
        try:
            self._socket = websocket.create_connection(
                url,
                timeout=30,
                header=[f"{name}: {value}" for name, value in connection.headers().items()],
                subprotocols=["v4.channel.k8s.io"],
                sslopt=_tls(connection),
                redirect_limit=0,
                **proxy,
            )
        except websocket.WebSocketBadStatusException as refusal:
            body = (refusal.resp_body or b"").decode(errors="replace")
            raise ClusterError(refusal.status_code, str(dig(read_json(body), "message") or body[:200])) from None
        except (websocket.WebSocketException, OSError) as error:
            raise ClusterError(0, f"no answer from {connection.server}: {error}") from None

    def send(self, content: bytes) -> None:
        try:
            self._socket.settimeout(30)
            for start in range(0, len(content), _FRAME):
                self._socket.send_binary(_STDIN + content[start : start + _FRAME])
        except websocket.WebSocketException as error:
            raise OSError(error) from None

    def receive(self, timeout: float) -> bytes:
        try:
            self._socket.settimeout(timeout)
            while (frame := self._socket.recv_data())[0] != websocket.ABNF.OPCODE_CLOSE:
                stream, content = frame[1][:1], frame[1][1:]
                if stream == _STDOUT and content:
                    return bytes(content)
                if stream == _STATUS and content:
                    content = str(dig(read_json(content.decode(errors="replace")), "message") or "").encode()
                self._said = (self._said + b"\n" + content)[-4096:]
        except websocket.WebSocketTimeoutException:
            raise TimeoutError from None
        except (websocket.WebSocketException, OSError):
            pass
        return b""

    def failure(self) -> Unreachable:
        lines = list(filter(None, self._said.decode(errors="replace").splitlines()))
        return Unreachable(f"the helper pod's shell ended: {'; '.join(lines[-2:]) or 'the API server hung up'}")

    def close(self) -> None:
        with suppress(websocket.WebSocketException, OSError):
            self._socket.close(timeout=0)
