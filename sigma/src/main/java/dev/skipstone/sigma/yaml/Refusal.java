package dev.skipstone.sigma.yaml;

/** Why one document cannot be read or evaluated. The others go on. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String file;
  private final int line;
  private final String reason;

  Refusal(Place place, String reason) {
    super(place + ": " + reason, null, false, false);
    this.file = place.file();
    this.line = place.line();
    this.reason = reason;
  }

  public Place place() {
    return new Place(file, line);
  }

  public String reason() {
    return reason;
  }
}
