import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from analytic import Gaussian, InputError, NormalGamma, basis, regression, unknown_noise
from analytic.cross_validation import k_fold, leave_one_out
from tests.analytic.problems import generic, polynomial, problems

PRIORS = ("gaussian", "weighted", "flat", "normal-gamma", "reference", "flat-sigma")
TEN_DIGITS = {"rtol": 1e-10, "atol": 1e-10}


def options(kind, problem):
    uneven = problem.beta * np.geomspace(0.2, 5, len(problem.t))
    return {
        "gaussian": {"prior": problem.prior, "noise_precision": problem.beta},
        "weighted": {"prior": problem.prior, "noise_precision": uneven},
        "flat": {"prior": "flat", "noise_precision": problem.beta},
        "normal-gamma": {"prior": NormalGamma(weights=problem.prior, shape=1.7, rate=0.3)},
    }.get(kind, {"prior": kind})


def refit(Phi, t, out, prior, noise_precision=None):
    """The mean, scale and log density of each held-out target, and their joint predictive."""
    if noise_precision is None:
        post = unknown_noise.posterior(Phi[~out], t[~out], prior=prior)
        joint = unknown_noise.joint_predictive(Phi[out], post)
        scale, dof = joint.scale, joint.dof
    else:
        beta = np.broadcast_to(noise_precision, t.shape)
        if prior == "flat":
            post = regression.flat_posterior(Phi[~out], t[~out], noise_precision=beta[~out])
        else:
            post = regression.posterior(Phi[~out], t[~out], prior=prior, noise_precision=beta[~out])
        joint = regression.joint_predictive(Phi[out], post, noise_precision=beta[out])
        scale, dof = joint.sd, np.inf
    return [joint.mean, scale, stats.t.logpdf(t[out], dof, joint.mean, scale)], joint


def assert_equals_refits(problem, kind, labels=None):
    Phi, t, given = problem.Phi, problem.t, options(kind, problem)
    got = (
        leave_one_out(Phi, t, **given) if labels is None else k_fold(Phi, t, folds=labels, **given)
    )
    labels = np.arange(len(t)) if labels is None else labels
    for k, label in enumerate(np.unique(labels)):
        out = labels == label
        (mean, scale, density), joint = refit(Phi, t, out, **given)
        np.testing.assert_allclose(got.mean[out] / scale, mean / scale, **TEN_DIGITS)
        np.testing.assert_allclose(got.scale[out], scale, rtol=1e-10)
        # The refit rounds its mean before it subtracts, which costs it this much.
        lost = 4e-16 * np.abs(mean / scale).max() * (1 + np.abs((t[out] - mean) / scale).max())
        np.testing.assert_allclose(got.log_density[out], density, rtol=1e-10, atol=1e-10 + lost)
        if out.sum() == 1 or np.linalg.cond(Phi) < 1e4:  # logpdf is plain float64
            assert got.fold_log_density[k] == pytest.approx(
                joint.logpdf(t[out]), rel=1e-10, abs=1e-10 + lost
            )
    return got


@pytest.mark.parametrize("kind", PRIORS)
@pytest.mark.parametrize("labels", [None, np.array(list("abcabcabcaad"))], ids=["loo", "folds"])
def test_it_equals_refitting(kind, labels):
    assert_equals_refits(generic(N=12, M=3), kind, labels)


@given(problems)
def test_leave_one_out_equals_refitting_on_any_problem(problem):
    assert_equals_refits(problem, "weighted")


@pytest.mark.parametrize("kind", PRIORS)
@pytest.mark.parametrize("left", [1e-3, 1e-12])
def test_a_point_of_high_leverage(kind, left):
    problem = generic(N=12, M=3)
    leverage = leave_one_out(*problem[:2], **options(kind, problem)).leverage[0]
    # Stretching a row multiplies h / (1 - h) by the square.
    stretch = np.sqrt((1 - left) / left * (1 - leverage) / leverage)
    problem.Phi[0] *= stretch
    assert assert_equals_refits(problem, kind).leverage[0] == pytest.approx(1 - left, abs=1e-13)
    assert_equals_refits(problem, kind, np.arange(12) // 2)


@pytest.mark.parametrize("kind", ["normal-gamma", "reference"])
def test_an_outlier_that_holds_all_the_noise(kind):
    problem = generic(N=12, M=3)
    problem.t[4] += 1e7
    assert_equals_refits(problem, kind)
    assert_equals_refits(problem, kind, np.arange(12) // 2)


@pytest.mark.parametrize("kind", ["gaussian", "reference"])
def test_an_ill_conditioned_polynomial(kind):
    assert_equals_refits(polynomial(25), kind)
    assert_equals_refits(polynomial(25), kind, np.arange(25) % 5)


def test_many_rows_match_statsmodels():
    from statsmodels.regression.linear_model import OLS

    Phi, t, *_ = generic(N=40_000, M=4)
    got, influence = leave_one_out(Phi, t, prior="reference"), OLS(t, Phi).fit().get_influence()
    np.testing.assert_allclose(got.leverage, influence.hat_matrix_diag, rtol=1e-10)
    np.testing.assert_allclose(t - got.mean, influence.resid_press, **TEN_DIGITS)


def test_a_number_of_folds_means_consecutive_blocks():
    Phi, t, *_ = generic(N=11, M=2)
    blocks, labelled = (
        k_fold(Phi, t, prior="reference", folds=f) for f in (3, [0] * 4 + [1] * 4 + [2] * 3)
    )
    assert blocks.total == labelled.total
    assert blocks.dof.tolist() == [5] * 8 + [6] * 3


def test_no_data_has_no_densities():
    prior = Gaussian.isotropic(size=2, precision=1)
    assert leave_one_out(np.empty((0, 2)), [], prior=prior, noise_precision=1).total == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"folds": 1}, "integer >= 2, got 1"),
        ({"folds": 7}, "at most the number of rows, 6"),
        ({"folds": [1, 2]}, r"shape \(6,\)"),
        ({"folds": [1, None] * 3}, "labels of one kind"),
        ({"folds": [0, 0, 0, 0, 1, 1]}, "fold 0 has no predictive.*at least 3 rows"),
        ({"noise_precision": 2.0}, "must be None"),
        ({"prior": "flat"}, "noise_precision must be given"),
        ({"prior": None}, "'flat-sigma', got NoneType"),
    ],
)
def test_bad_input(change, words):
    with pytest.raises(InputError, match=words):
        k_fold(*generic(N=6, M=2)[:2], **{"prior": "reference", "folds": 3} | change)


def test_a_point_that_alone_fixes_a_weight_has_no_predictive_under_a_flat_prior():
    with pytest.raises(InputError, match=r"point 3 has no predictive.*rank deficient"):
        leave_one_out(basis.linear([0, 0, 0, 1, 0]), [1, 2, 4, 3, 0], prior="reference")
