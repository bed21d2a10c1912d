"""Numbers as lists and exponents print them."""

import re

# An exponent, or the calls of one or more notes.
RAISED_NUMBERS = re.compile(r"[-−+]?\d+(?:[,–-] ?\d+)*")
SUPERSCRIPT = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")

_ROMAN_DIGITS = ("", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac")
_LARGEST_ROMAN = 3999


def raised(number: str, *, is_mid_line: bool) -> str:
    """At the start of a line it numbers a verse or a note."""
    return number.translate(SUPERSCRIPT) if is_mid_line else f"{number} "


def numeral(number: int, style: str) -> str:
    """`style` is how the first item looks: a, A, i or I. Any other gives digits."""
    if style not in {"a", "A", "i", "I"} or not 0 < number <= _LARGEST_ROMAN:
        return str(number)
    if style in "aA":
        rounds, letter = divmod(number - 1, 26)
        return chr(ord(style) + letter) * (rounds + 1)
    roman = "".join(
        _ROMAN_DIGITS[int(digit)].translate(str.maketrans("abc", letters))
        for digit, letters in zip(f"{number:04}", ("m??", "cdm", "xlc", "ivx"), strict=True)
    )
    return roman.upper() if style == "I" else roman


ROMAN = {numeral(number, "I"): number for number in range(1, 200)}
