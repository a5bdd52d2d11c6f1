"""From the gestuary, hand shapes and face library of Greta to a folder of our units, with their bindings."""
