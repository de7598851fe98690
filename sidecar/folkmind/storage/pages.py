"""Many records as one string of bytes, which is how both stores hand them over.

A database driver takes long over each row, and gives up the interpreter lock for it. So the
database joins the rows, with two bytes that UTF-8 never uses.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable

from pydantic_core import from_json, to_json

from folkmind.world.formats import as_record
from folkmind.world.records import Record

BETWEEN_FIELDS = b"\xff"
BETWEEN_RECORDS = b"\xfe"
# About a millisecond of work for `records_in`.
PAGE_ROWS = 500
# The partition with the checksums of the others. A record's key there names its partition.
CHECKSUMS = ""
FIRST_FORMAT_WITH_CHECKSUMS = 2


def records_in(page: bytes) -> list[Record]:
    """Raises ValueError if they are unreadable."""
    fields = page.replace(BETWEEN_RECORDS, BETWEEN_FIELDS).split(BETWEEN_FIELDS)
    names = (map(bytes.decode, fields[column::4]) for column in range(3))
    values = from_json(b"[%b]" % b",".join(fields[3::4]))
    return list(map(as_record, zip(*names, values, strict=True)))


def page_of(records: Iterable[Record]) -> bytes:
    lines = ((*map(str.encode, record[:3]), to_json(record.value)) for record in records)
    return BETWEEN_RECORDS.join(map(BETWEEN_FIELDS.join, lines))


def last_names(page: bytes) -> list[bytes]:
    """The partition, kind and key after which the next page begins."""
    return page[page.rfind(BETWEEN_RECORDS) + 1 :].split(BETWEEN_FIELDS)[:3]


async def gradually(pages: list[bytes]) -> AsyncIterator[list[Record]]:
    """Lets other work in between the pages, which must have passed their checksum."""
    pages.reverse()
    while pages:
        yield records_in(pages.pop())
        if pages:
            await asyncio.sleep(0)
