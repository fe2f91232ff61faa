def test_fee(kg):
    """Doc."""
    if kg > 9:
        raise E(kg)
    assert kg + 1 == 2
