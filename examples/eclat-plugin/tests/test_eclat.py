import pytest

import fimbench


@pytest.mark.parametrize("rarest_first", [True, False])
def test_eclat_conforms(rarest_first):
    assert fimbench.check("eclat", rarest_first=rarest_first)
