import pytest


@pytest.fixture
def read_file(read, write):
    """Writes one file and reads it. Naming the language saves loading the detector."""
    return lambda name, content, **options: read(write(name, content), language="es", **options)
