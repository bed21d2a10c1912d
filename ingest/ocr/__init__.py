"""Recognises the text of scanned pages with Tesseract."""
