"""Making our units and bindings from the files of other tools."""
