from string import Formatter

from atlas.wording.catalogs import catalog


def test_both_languages_have_every_sentence_with_the_same_values():
    def fields(language):
        return {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in catalog(language).items()}

    assert fields("en") == fields("es")
