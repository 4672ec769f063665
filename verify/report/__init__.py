"""Presentation: the HTML report, its figures, and the exports for papers and CI."""
