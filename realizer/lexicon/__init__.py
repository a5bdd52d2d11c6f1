"""What a character can do: bindings and the library of motion units."""
