"""Numbers as lists and exponents print them."""

SUPERSCRIPT = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")

_ROMAN_DIGITS = ("", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac")
_LARGEST_ROMAN = 3999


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
