"""From source/ to what is handed out: releases, reference notebooks, bundles and pages."""
