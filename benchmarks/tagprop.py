"""Time TagProp's fit with 200 neighbours, 15 distances and sigmoids.

python benchmarks/tagprop.py TABLE [--photos N]
"""

from paper_split import PaperSplit, timed

from kintag.annotate.tagprop import TagProp

if __name__ == "__main__":
    split = PaperSplit(__doc__)
    training, test = split.comparison()
    concepts, tags = split.labels("concepts"), split.labels("tags", 457)
    # Compiling the kernels is paid for once an installation.
    TagProp(max_iter=1).fit(training, concepts[0])
    for known, truth in concepts, tags:
        model, seconds = timed(TagProp().fit, training, known)
        print(
            f"{len(known):,} photos, {known.shape[1]} labels: {seconds:.1f} s, "
            f"mAP {100 * model.score(test, truth):.1f}"
        )
