"""A one-class SVM on a precomputed kernel of any scale."""

import numpy as np

TOLERANCE = 1e-7  # of the solver, on a kernel whose rows at the threshold are about 1


def one_class_svm(gram: np.ndarray, nu: float) -> tuple[np.ndarray, float]:
    """The weights and threshold of the decision value `kernel_row @ weights - threshold`."""
    from sklearn.svm import OneClassSVM

    # The solver's tolerance is absolute, so it fails silently on a very small or large kernel.
    # The rows that end up at the threshold are the low ones: scale those to about 1.
    scale = np.quantile(gram.mean(axis=1), nu) or 1
    svm = OneClassSVM(kernel="precomputed", nu=nu, tol=TOLERANCE).fit(gram / scale)
    weights = np.zeros(len(gram))
    weights[svm.support_] = svm.dual_coef_[0] / scale
    return weights, float(svm.offset_[0])
