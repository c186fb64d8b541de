"""What the cells of a table stand for: a module for each layout, and the guess among them."""
