"""What a record takes while a reader builds it, judged from its bytes alone.

So every format is charged before its parser sees the input, and needs no code for that.
"""

import string

#: As text of wide characters, in the few copies that cutting and joining make.
BYTES_PER_BYTE = 16
# Any word or mark may become a string, a cell or an attribute.
_BYTES_PER_TOKEN = 80
# These may open a node of a tree, a dict or a list, and a line end may add a field or a row.
_OPENERS = b"<=&[{\n\r"
_BYTES_PER_OPENER = 300
_MARKS = string.punctuation.encode() + bytes(range(ord(" ")))
_CLASSES = bytes(ord("." if b in _MARKS else " " if b == ord(" ") else "a") for b in range(256))


def plain_text_cost(data: bytes) -> int:
    """The bytes, and their wide text while it is decoded. Nothing is made of its words or lines."""
    return len(data) * 10


def reading_cost(data: bytes) -> int:
    classes = data.translate(_CLASSES)
    tokens = classes.count(b".") + classes.count(b" a")
    openers = len(data) - len(data.translate(None, _OPENERS))
    return len(data) * BYTES_PER_BYTE + tokens * _BYTES_PER_TOKEN + openers * _BYTES_PER_OPENER
