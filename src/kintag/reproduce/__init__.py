"""The papers' tables and figures, computed again and set beside the published ones."""

from kintag.extras import require

require("research", "Reproducing a paper", "cv2", "matplotlib")

REPORT, RESULTS = "report.html", "results.json"
