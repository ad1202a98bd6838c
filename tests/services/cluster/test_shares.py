import pytest

from assay.cluster.shares import shares_of


@pytest.mark.parametrize(
    ("cpus_by_node", "jobs", "shares"),
    [
        ([1, 1], None, [1, 1]),
        ([0, 6, 9], None, [4, 4, 4, 2, 1]),
        ([8, 8], 5, [4, 1]),
        ([2], 5, [2, 2, 1]),
        ([0], 2, [1, 1]),
        ([0], None, []),
    ],
)
def test_shares_fit_the_nodes_and_add_up_to_the_jobs(cpus_by_node, jobs, shares):
    assert shares_of(cpus_by_node, jobs) == shares
