from random import Random

import pytest

from playlistgen.files.text import ENCODINGS, read_text

LETTERS = "éüß’–©łąčřГруппаКРОВИ№αβγğışאבגابتāēไทย日本語のカタ中文歌曲한국"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_unicode_is_read_as_that_and_all_else_in_the_encoding_for_old_files(tmp_path, encoding):
    random, path = Random(0), tmp_path / "a.cue"
    letters = LETTERS.encode(encoding, "ignore").decode(encoding)
    for _ in range(40):
        text = "".join(random.choices(letters + "abc /.#01\n" * random.randrange(3), k=random.randint(8, 80))).strip()
        for saved_as in ("utf-8", "utf-8-sig", "utf-16", encoding):
            path.write_bytes(text.encode(saved_as))
            assert read_text(path, encoding) == text


@pytest.mark.parametrize(("data", "text"), [(b"", ""), (b"\xef\xbb\xbf", ""), (b"a\x81\xe9", "a\x81é")])
def test_any_bytes_can_be_read(tmp_path, data, text):
    (tmp_path / "a.cue").write_bytes(data)
    assert read_text(tmp_path / "a.cue") == text
