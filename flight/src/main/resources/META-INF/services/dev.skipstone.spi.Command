dev.skipstone.flight.ServeCommand
