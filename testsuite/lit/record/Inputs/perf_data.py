"""Writes a perf.data for loops.s to stdout: perf_data.py PROGRAM [EVENT].

A parent maps the program and forks. Its child has 30 samples of 1 ms in the loop, and itself 10 in
the kernel. The records are out of order, as those of several CPUs are. $EARLIER_MAPPINGS
other files were at the same address before.
"""

import os
import struct
import sys

MMAP, FORK, SAMPLE = 1, 7, 9
KERNEL, USER = 1, 2
IP_TID_TIME_PERIOD, SAMPLE_ID_ALL = 0x107, 1 << 18
BASE, TEXT_OFFSET, HEADER_SIZE = 0x7F0000000000, 0x1000, 104


def record(kind: int, mode: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("IHH", kind, mode, 8 + len(body)) + body


def stamped(kind: int, body: bytes, time: int) -> bytes:
    return record(kind, USER, body + bytes(-len(body) % 8) + struct.pack("IIQ", 1, 1, time))


def sample(mode: int, pid: int, address: int, time: int) -> bytes:
    return record(SAMPLE, mode, struct.pack("QIIQQ", address, pid, pid, time, 1000000))


def main() -> None:
    path = os.fsencode(os.path.abspath(sys.argv[1])) + b"\0"
    event = int(sys.argv[2]) if sys.argv[2:] else 0
    data = b"".join([
        *(sample(USER, 2, BASE + 0x10, 100 + time) for time in range(30)),
        *(sample(KERNEL, 1, 0xFFFF << 48, 100 + time) for time in range(10)),
        stamped(FORK, struct.pack("IIIIQ", 2, 1, 2, 1, 20), 20),
        *(stamped(MMAP, struct.pack("IIQQQ", 1, 1, BASE, 0x1000, 0) + b"/gone\0", 5)
          for _ in range(int(os.environ.get("EARLIER_MAPPINGS", 0)))),
        stamped(MMAP, struct.pack("IIQQQ", 1, 1, BASE, 0x1000, TEXT_OFFSET) + path, 10),
    ])
    attributes = struct.pack("IIQQQQQ32x", 1, 64, event, 1, IP_TID_TIME_PERIOD, 0, SAMPLE_ID_ALL)
    sections = (HEADER_SIZE, len(attributes), HEADER_SIZE + len(attributes), len(data))
    header = b"PERFILE2" + struct.pack("6Q48x", HEADER_SIZE, len(attributes), *sections)
    sys.stdout.buffer.write(header + attributes + data)


main()
