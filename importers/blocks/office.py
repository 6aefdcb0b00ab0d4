"""What Word files and workbooks share: each is a zip of XML parts, with text in runs of one style."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from importers.blocks.splitting import raised
from importers.reading import BadInput, Reading

MAX_UNPACKED_BYTES = 100 * 1024**2
# In the value of a switch such as <strike>, which is on if it has no value.
_OFF = {"0", "false", "off", "baseline"}
_WITHDRAWN = {"strike", "dstrike", "vanish"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def has_part(reading: Reading, name: str) -> bool:
    """True of a zip that holds this file, by which office documents are told apart."""
    with reading.document.open() as file:
        try:
            return file.read(4) == b"PK\x03\x04" and name in zipfile.ZipFile(file).namelist()
        except (zipfile.BadZipFile, NotImplementedError):
            return False


@contextmanager
def opened(reading: Reading, kind: str) -> Iterator[zipfile.ZipFile]:
    """The zip, unless it is too large or damaged. Pictures do not count, since they are never unpacked."""
    try:
        with reading.document.open() as file, zipfile.ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist() if ".xml" in part.filename) > MAX_UNPACKED_BYTES:
                raise BadInput(f"the {kind} unpacks to more than {MAX_UNPACKED_BYTES // 1024**2} MB")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, SyntaxError, ValueError) as error:
        raise BadInput(f"the {kind} is damaged: {error}") from error


def xml_of(archive: zipfile.ZipFile, name: str) -> Any:
    """The root of a part, which is empty if the file has no such part."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(archive.read(name) if name in archive.NameToInfo else b"<none/>", parser)
    if root.getroottree().docinfo.doctype:
        raise ValueError("its XML has a DOCTYPE")
    return root


def switched_on(switches: Iterable[Any]) -> set[str]:
    """The names of those of a font's properties that are in force."""
    return {each.tag.rpartition("}")[2] for each in switches if _OFF.isdisjoint(each.values())}


def shown_text(paragraph: Any) -> str:
    """The text of its runs, without what is struck out or hidden, and without the marks of footnotes."""
    text = ""
    for run in paragraph.iter("{*}r"):
        parts = [(each.tag.rpartition("}")[2], each) for each in run]
        font = switched_on(run.iterfind("{*}rPr/*"))
        if font.isdisjoint(_WITHDRAWN):
            own = "".join((each.text or "") if name == "t" else _CHARACTERS.get(name, "") for name, each in parts)
            text += raised(own, text) if "vertAlign" in font else own
    return text
