"""A chat server on loopback that costs next to no CPU, and takes a fixed time for each reply.

It reads a line of JSON, with replies by prompt, and prints its port. When its input closes, it
prints what it saw, as JSON, and ends.
"""

import asyncio
import json
import re
import sys
import time

SECONDS = 0.1
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def reply(messages, known):
    """Yes, unless another reply is ``known``. A game gets three experiments and an answer."""
    if "Intervene:" not in (text := messages[0]["content"]):
        return known.get(text, "Yes")
    return ("Intervene: A", "Intervene: B", "Intervene: C", "Arrows: A -> B")[len(messages) // 2]


class Server:
    def __init__(self, known):
        self.known = known
        self.starts, self.ends, self.most_in_flight = [], [], 0

    async def converse(self, reader, writer):
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                length = _LENGTH.search(head)
                body = (
                    await self.complete(await reader.readexactly(int(length[1]))) if length else {}
                )
                sent = json.dumps(body).encode()
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(sent), sent))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def complete(self, request):
        self.starts.append(start := time.perf_counter())
        self.most_in_flight = max(self.most_in_flight, len(self.starts) - len(self.ends))
        message = {"content": reply(json.loads(request)["messages"], self.known)}
        await asyncio.sleep(start + SECONDS - time.perf_counter())
        self.ends.append(time.perf_counter())
        usage = {"prompt_tokens": len(request) // 4, "completion_tokens": 5}
        return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}

    async def serve(self):
        async with await asyncio.start_server(self.converse, "127.0.0.1", 0, backlog=256) as server:
            print(server.sockets[0].getsockname()[1], flush=True)
            await asyncio.to_thread(sys.stdin.read)
            seen = {"starts": self.starts, "ends": self.ends, "most": self.most_in_flight}
            print(json.dumps(seen), flush=True)


if __name__ == "__main__":
    asyncio.run(Server(json.loads(input())).serve())
