"""The long-document strategies of el Aajati, Lucas and Winkels."""
