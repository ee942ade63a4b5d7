def word_features(tokens):
    raise NotImplementedError("write word_features")
