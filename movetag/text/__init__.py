"""Text handling: sentence splitting, tokenising, headings."""
