"""Reports: pages that stand alone and work offline."""
