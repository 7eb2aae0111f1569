"""A document's id, from what an export, a spreadsheet or pandas has made of it."""

import re

_PMID = re.compile(r"(?i)(?:(?:pmid|pubmed|medline)[\s:]*|\S*pubmed\S*/)?([1-9]\d{0,8})(?:\.0+|/)?")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_MISSING = frozenset({"", "0", "0.0", "-", "na", "n/a", "#n/a", "nan", "none", "null", "<na>"})


def plain_id(cell: str) -> str:
    """pandas writes 101 as 101.0 once the column has an empty cell."""
    cell = cell.strip()
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdigit() else cell


def given_id(cell: str) -> str:
    """Empty where a program has written that there is none."""
    return "" if cell.strip().lower() in _MISSING else plain_id(cell)


def pmid_in(cell: str) -> str:
    found = _PMID.fullmatch(cell.strip()[:200])
    return found[1] if found else ""


def doi_in(cell: str) -> str:
    """Without the address or the label in front."""
    found = _DOI.search(cell)
    return found[0].rstrip(";,") if found else ""


def accession_in(cell: str) -> str:
    """A database's own id, unless it could be taken for a PMID."""
    id_ = given_id(cell)
    return "" if id_.isdigit() else id_
