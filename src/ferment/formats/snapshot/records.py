"""A binary container: a signature, a format version, then records that are each checksummed.

    signature   12 bytes
    version     uint32, little-endian, like all that follows
    record      length uint32, checksum uint32, and that many bytes of zlib stream

A checksum is the CRC-32 of the version and all the streams so far, so records cannot be lost or swapped.
"""

import struct
import zlib
from typing import IO

from ferment.util.errors import BadInput

SIGNATURE = b"\x89FERMENT\r\n\x1a\n"  # like PNG's, it shows when a transfer has treated the file as text
HEAD = struct.Struct("<II")


def is_container(start: bytes) -> bool:
    return start.startswith(SIGNATURE[:8])


class RecordWriter:
    def __init__(self, file: IO[bytes], version: int) -> None:
        self._file = file
        self._checksum = zlib.crc32(struct.pack("<I", version))
        file.write(SIGNATURE + struct.pack("<I", version))

    def write(self, data: bytes) -> None:
        packer = zlib.compressobj(strategy=zlib.Z_RLE)  # on bit planes a full search is slow and gains little
        packed = packer.compress(data) + packer.flush()
        self._checksum = zlib.crc32(packed, self._checksum)
        self._file.write(HEAD.pack(len(packed), self._checksum) + packed)


class RecordReader:
    def __init__(self, file: IO[bytes], name: str, newest: int) -> None:
        self._file = file
        self._name = name
        self._count = 0
        if (start := self._take(len(SIGNATURE))) != SIGNATURE:
            raise self.damaged(
                "its line ends were changed, as by a transfer in text mode"
                if is_container(start)
                else "it lacks the signature"
            )
        version = self._take(4)
        self.version = int.from_bytes(version, "little")
        self._checksum = zlib.crc32(version)
        if self.version > newest:
            raise BadInput(
                f"{name}: this is a snapshot of version {self.version}, and this Ferment reads up to {newest}. "
                "Upgrade Ferment."
            )

    def damaged(self, cause: str) -> BadInput:
        return BadInput(f"{self._name}: the snapshot is damaged: {cause}. Use another copy.")

    def read(self, max_bytes: int) -> bytes:
        """The next record, which may unpack to at most `max_bytes` bytes."""
        self._count += 1
        length, checksum = HEAD.unpack(self._take(HEAD.size))
        if length > 2 * max_bytes + 1024:
            raise self.damaged(f"record {self._count} has an impossible length")
        packed = self._take(length)
        self._checksum = zlib.crc32(packed, self._checksum)
        if self._checksum != checksum:
            raise self.damaged(f"record {self._count} fails its checksum")
        unpacker = zlib.decompressobj()
        try:
            data = unpacker.decompress(packed, max_bytes + 1)
        except zlib.error:
            data = b""
        if not unpacker.eof or len(data) > max_bytes:
            raise self.damaged(f"record {self._count} does not unpack as it should")
        return data

    def finish(self) -> None:
        if self._file.read(1):
            raise self.damaged("there are bytes after its end")

    def _take(self, count: int) -> bytes:
        data = self._file.read(count)
        if len(data) < count:
            raise self.damaged("it is cut short")
        return data
