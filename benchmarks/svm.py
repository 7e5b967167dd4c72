"""Time the paper's SVM experiment, and check a sample of its concepts against scikit-learn's SVC.

python benchmarks/svm.py TABLE [--photos N]
"""

import numpy as np
from paper_split import PaperSplit, timed
from sklearn.metrics import average_precision_score
from sklearn.svm import SVC

from kintag.annotate.svm import TagSVM
from kintag.annotate.svm_selection import split

if __name__ == "__main__":
    data = PaperSplit(__doc__)
    training, test = data.comparison()
    known, truth = data.labels("concepts")
    model, seconds = timed(TagSVM().fit, training, known)
    print(
        f"{len(known):,} photos, {known.shape[1]} concepts, {model.folds} folds, "
        f"{len(model.C)} values of C: {seconds:.0f} s, mAP {100 * model.score(test, truth):.1f}"
    )

    margins, times = model.margins(test), []
    # Every sixth concept in order of frequency, since a solver's time depends on it.
    for concept in np.argsort(known.sum(axis=0))[3::6]:
        y, C = known[:, concept] > 0, model.C_[concept]
        used = split(y, model.folds, model.calibration, model.seed) >= 0
        kernel = np.exp(training.matrix[np.ix_(used, used)] / -model.width_, dtype=float)
        svc, once = timed(SVC(C=C, kernel="precomputed").fit, kernel, y[used])
        theirs = svc.decision_function(np.exp(test.matrix[:, used] / -model.width_))
        a, b = (
            average_precision_score(truth[:, concept], s) for s in (margins[:, concept], theirs)
        )
        print(f"{y.sum():5} positives, C = {C:4}: AP {100 * a:.2f}, SVC {100 * b:.2f}")
        times.append(once)
    fits = known.shape[1] * model.folds * len(model.C)
    print(f"SVC takes {np.mean(times):.2f} s a fit on one core, and the experiment has {fits:,}")
