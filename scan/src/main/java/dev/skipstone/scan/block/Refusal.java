package dev.skipstone.scan.block;

/** Why values are not made into a block. */
public enum Refusal {
  TOO_LARGE("decoded, its values would take many times what the files do"),
  TOO_WIDE("it has numbers of over 18 digits or intervals, which are always read from the files");

  private final String reason;

  Refusal(String reason) {
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
