"""Builds cards, pictures and workbooks as the programs of authors write them."""

import base64
import json
import zlib
from datetime import date
from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import png


def card(version=2, **fields):
    data = {"name": "Mara", "description": "{{char}} keeps the inn."} | fields
    if version == 1:
        return {"first_mes": ""} | data
    return {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": data}


def entry(content, *keys, **fields):
    return {"keys": list(keys), "content": content, "enabled": True} | fields


def encoded(document):
    return base64.b64encode(json.dumps(document, ensure_ascii=False).encode())


def picture(*chunks, **cards):
    """Each of `cards` is a tEXt chunk under its keyword."""
    texts = [(b"tEXt", key.encode() + b"\0" + encoded(value)) for key, value in cards.items()]
    header = (b"IHDR", bytes([0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0]))
    pixels = (b"IDAT", zlib.compress(b"\0\0"))
    png.write_chunks(file := BytesIO(), [header, pixels, *texts, *chunks, (b"IEND", b"")])
    return file.getvalue()


def zipped(members):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, body in members.items():
            archive.writestr(name, body)
    return file.getvalue()


class Xml(str):
    """A cell, or a row, that is already written out."""


def xlsx(tabs, hidden=(), merged=""):
    texts = {}

    def cell(value, name):
        match value:
            case Xml():
                return value
            case "":
                return f'<c r="{name}" s="0"/>'
            case bool():
                return f'<c r="{name}" t="b"><v>{int(value)}</v></c>'
            case date():
                return f'<c r="{name}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
            case str() if value.startswith("#"):
                return f'<c r="{name}" t="e"><f>1/0</f><v>{value}</v></c>'
            case str():
                return f'<c r="{name}" t="s"><v>{texts.setdefault(value, len(texts))}</v></c>'
        return f'<c r="{name}"><v>{value}</v></c>'

    def row(values, number):
        cells = (cell(value, f"{chr(65 + at)}{number}") for at, value in enumerate(values))
        return f'<row r="{number}">{"".join(cells)}</row>'

    parts, listed, links = {}, "", ""
    merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged else ""
    for number, (name, rows) in enumerate(tabs.items(), 1):
        body = "".join(row(values, at) for at, values in enumerate(rows, 1))
        parts[f"xl/worksheets/sheet{number}.xml"] = (
            f"<worksheet><sheetData>{body}</sheetData>{merges}</worksheet>"
        )
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="r{number}"/>'
        links += _link(f"r{number}", "worksheet", f"worksheets/sheet{number}.xml")
    shared = "".join(f'<si><t xml:space="preserve">{escape(text)}</t></si>' for text in texts)
    main = _link("r0", "officeDocument", "xl/workbook.xml")
    return zipped(
        parts
        | {
            "_rels/.rels": f"<Relationships>{main}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{_LINKS}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/sharedStrings.xml": f"<sst>{shared}</sst>",
            "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
            "</styleSheet>",
        }
    )


_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _link(name, kind, target):
    return f'<Relationship Id="{name}" Type="{_LINKS}/{kind}" Target="{target}"/>'


def ods(tabs):
    def cell(value):
        match value:
            case Xml():
                return value
            case "":
                return "<table:table-cell/>"
            case bool():
                kind = f'"boolean" office:boolean-value="{str(value).lower()}"'
            case date():
                kind = f'"date" office:date-value="{value}"'
            case str():
                kind = '"string" office:string-value=""' if value[0] == "#" else '"string"'
            case _:
                kind = f'"float" office:value="{value}"'
        shown = "".join(f"<text:p>{escape(line)}</text:p>" for line in str(value).split("\n"))
        return f"<table:table-cell office:value-type={kind}>{shown}</table:table-cell>"

    def row(values):
        if isinstance(values, Xml):
            return values
        return f"<table:table-row>{''.join(map(cell, values or ['']))}</table:table-row>"

    # LibreOffice fills a formatted sheet up to its last row and column.
    padding = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )
    body = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}{padding}</table:table>'
        for name, rows in tabs.items()
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )
