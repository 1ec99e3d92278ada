"""A way to the API server that counts requests and bytes, and can be slow."""

import asyncio
import json
import os
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.lab.layout import AUDIT_LOG, KUBECONFIGS, NODE_IP


class Link:
    def __init__(self, round_trip):
        self._delay, self.received = round_trip / 2, 0
        self._audited = AUDIT_LOG.stat().st_size

    async def _carry(self, reader, writer, counted):
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                self.received += len(data) * counted
                loop.call_later(self._delay, lambda data=data: writer.is_closing() or writer.write(data))
        loop.call_later(self._delay, writer.close)

    async def relay(self, reader, writer):
        await asyncio.sleep(2 * self._delay)  # TCP's own handshake.
        from_server, to_server = await asyncio.open_connection(NODE_IP, 443)
        await asyncio.gather(self._carry(reader, to_server, False), self._carry(from_server, writer, True))

    def traffic(self):
        """Since it was last asked."""
        time.sleep(1)
        with AUDIT_LOG.open() as log:
            log.seek(self._audited)
            events = [each for each in map(json.loads, log) if each["user"]["username"] == "counted"]
        kinds = Counter(
            each.get("objectRef", {}).get("subresource") or each["verb"]
            for each in events
            if each["stage"] == ("ResponseStarted" if each["verb"] == "watch" else "ResponseComplete")
        )
        said = f"{', '.join(f'{n} {kind}' for kind, n in kinds.most_common()) or 'none'}; {self.received / 1e6:.2f} MB"
        self._audited, self.received = AUDIT_LOG.stat().st_size, 0
        return said


@contextmanager
def linked(round_trip=0.0):
    """Programs that are started in the block go through it."""
    link, loop, direct = Link(round_trip), asyncio.new_event_loop(), os.environ["KUBECONFIG"]
    server = loop.run_until_complete(asyncio.start_server(link.relay, NODE_IP))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    config, address = Path("/tmp/linked.conf"), f"{NODE_IP}:{server.sockets[0].getsockname()[1]}"
    config.write_text((KUBECONFIGS / "counted.conf").read_text().replace(NODE_IP, address))
    os.environ["KUBECONFIG"] = str(config)
    try:
        yield link
    finally:
        os.environ["KUBECONFIG"] = direct
        loop.call_soon_threadsafe(server.close)
