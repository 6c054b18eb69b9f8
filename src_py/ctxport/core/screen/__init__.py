"""A conversation against the turns that a page has drawn. Only their words are compared, so no DOM is needed."""
