dev.skipstone.sigma.hunt.Hunt
