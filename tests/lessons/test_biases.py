"""A bias is accepted when it is optimal, or when the solver's own error explains it."""

import numpy as np
import pytest

from common import biases
from svmkit.replies import Reply
from svmkit.verdicts import Failure

Y = np.array([1.0, 1, -1])


def cause(b, alpha, scores, C, forgive_dust=False):
    try:
        biases.judge_bias_by_margins(Reply(b, ""), Y * scores, Y, C, np.array(alpha), forgive_dust)
    except Failure as failure:
        return failure.verdict.mistake
    return None


@pytest.mark.parametrize("b", [-0.43, -0.4, -0.3, -0.2, -0.17, np.nan])
def test_the_whole_interval_is_right_when_no_vector_is_free(b):
    expected = None if -0.4 <= b <= -0.2 else biases.NO_FREE_VECTOR
    assert cause(b, [0.1, 0, 0.1], [1.2, 1.4, 0.4], 0.1) == expected


@pytest.mark.parametrize(("b", "right"), [(-2.05, True), (-1.95, True), (-2.1, False)])
def test_any_free_vector_of_an_inexact_alpha_may_be_followed(b, right):
    assert (cause(b, [0.25, 0, 0.25], [3.05, 3.5, 0.95], 10) is None) == right


@pytest.mark.parametrize(
    ("dust", "forgive_dust", "expected"),
    [
        (1e-5, True, None),
        (1e-5, False, biases.AVERAGED_AT_ZERO),
        (1e-12, True, biases.AVERAGED_AT_ZERO),
    ],
)
def test_only_coarse_dust_is_forgiven(dust, forgive_dust, expected):
    mean_over_all_points = -6.5 / 3
    assert (
        cause(mean_over_all_points, [0.25, dust, 0.25], [3, 3.5, 1], 10, forgive_dust) == expected
    )
