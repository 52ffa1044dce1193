#!/usr/bin/env python3
"""record-strings.py ROOT OBJECT prints each string of the object's record, even an unused one."""

import io
import re
import subprocess
import sys
import zlib
from pathlib import Path

HEADER_SIZE, STRING_TAG = 20, 1


def number(stream: io.BytesIO) -> int:
    byte = stream.read(1)[0]
    return byte if byte < 0x80 else (byte & 0x7F) | number(stream) << 7


root, module = sys.argv[1:]
source = Path(root, "correlator/source/plugin_data.c").read_text()
literals = re.findall(r'dictionary\[\] =(.*?");\n', source, re.S)[0]
dictionary = "".join(re.findall(r'"(.*)"', literals)).encode()
frame = subprocess.check_output(
    ["llvm-objcopy", "--dump-section", ".loopcorr=-", module, module + ".copy"])
rows = io.BytesIO(zlib.decompressobj(zdict=dictionary).decompress(frame[HEADER_SIZE:]))
while rows.tell() < len(rows.getvalue()):
    tag, fields = number(rows), rows.read(number(rows))
    if tag == STRING_TAG:
        print(fields.decode())
