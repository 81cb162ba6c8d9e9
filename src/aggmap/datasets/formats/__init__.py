"""One reader for each kind of table file. `registry` lists them and states their interface."""
