"""The hints of lesson 6, from the idea to the first step."""

HINTS: dict[str, tuple[str, ...]] = {
    "standardise": (
        "There is one mean and one deviation for each feature. Compute them once, from X_train, "
        "and use them twice.",
        "A feature is a row, so its statistics are taken along axis 1. Kept as a column of shape "
        "(d, 1), they broadcast over any number of points.",
        "Deal with constant features before you divide: np.where can put 1 in place of a "
        "deviation that is too small.",
    ),
    "holdout_accuracy": (
        "There are four steps: standardise, train, predict, compare. The labels of the new points "
        "appear in the last one only.",
        "Both fit and predict want the transpose of a standardised matrix. The mean of an array "
        "of booleans is the share that are true.",
    ),
    "stratified_folds": (
        "Take one class at a time, and hand its points to the folds in turn: 0, 1, …, k − 1, and "
        "then 0 again.",
        "Start from an array of n whole numbers. np.flatnonzero tells you the places of one class "
        "in it, and the remainder after dividing by k makes a count go round.",
    ),
    "fold_accuracies": (
        "Each turn is exercise 2 again, with one fold as the new points and all the others as the "
        "training points.",
        "Loop over the fold numbers that occur, and compare folds with each to get booleans. Hand "
        "on the raw columns, since exercise 2 does the scaling.",
    ),
    "grid_search": (
        "Each entry of the table takes one call of exercise 4, always with the same folds.",
        "Make an empty table of the right shape, and fill it in two loops. enumerate gives you a "
        "setting together with its row or column.",
    ),
    "choose": (
        "Do it in two stages: mark all the entries that count as best, and then pick one of them.",
        "Both lists are in increasing order. So which of the marked entries do you meet first, if "
        "you read the table row by row?",
        "np.argwhere lists the row and column of each true entry, in reading order. You still have "
        "to turn those into settings.",
    ),
    "honest_scores": (
        "Go through the pipeline line by line. For each number that is learnt from data, ask which "
        "cases it was learnt from.",
        "Imagine that a held-out case is a patient who walks in tomorrow, alone and with no "
        "diagnosis. Which lines could you not run? There are three places.",
        "Begin by splitting off the training cases. Learn from them alone whatever fills a gap, "
        "sets the scale or picks gamma. A held-out gap has to be filled without knowing its class.",
    ),
}
