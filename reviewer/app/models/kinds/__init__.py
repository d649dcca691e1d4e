"""The table of the kinds of model, and a module for each that loads, trains and evaluates it."""
