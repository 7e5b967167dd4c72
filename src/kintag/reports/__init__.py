"""What Kintag's HTML reports share: one file each, with charts and photos inside it."""

from kintag.extras import require

require("research", "Drawing a report's charts", "matplotlib")
