"""The methods of three published papers, for comparison with the defaults."""
