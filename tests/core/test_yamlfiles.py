import pytest

from rtsai.core.located import DocumentError
from rtsai.core.yamlfiles import parse_yaml


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('// mine\n{"id": "a"}', "1:1"),
        ('/* mine */\n{"id": "a"}', "1:1"),
        ('{\n  "url": "http://a", // mine\n  "id": "a"\n}', "2:22"),
    ],
)
def test_a_comment_that_breaks_a_json_file_is_named(text, place):
    with pytest.raises(DocumentError, match=f"^a.json:{place}: JSON allows no comments"):
        parse_yaml(text.encode(), "a.json")
