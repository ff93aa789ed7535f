dev.skipstone.hunt.Hunt
