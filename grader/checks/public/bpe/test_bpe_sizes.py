from probes.numeric import require_number


def test_vocabulary_size(student):
    """bpe_vocabulary_size must be a number. A hidden check marks its value."""
    require_number(student, "bpe_vocabulary_size")


def test_text_length(student):
    """bpe_text_length must be a number. A hidden check marks its value."""
    require_number(student, "bpe_text_length")
