"""Program text in, tree out."""
