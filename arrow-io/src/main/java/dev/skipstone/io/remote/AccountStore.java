package dev.skipstone.io.remote;

import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.Collectors;

/** A store that has its own client for one account. */
public abstract class AccountStore implements ObjectStore {
  private static final Cleaner CLEANER = Cleaner.create();

  private final Object account;
  private final boolean isVendors;
  private final String unique = UUID.randomUUID().toString();

  /**
   * {@code isVendors} if the account reaches the vendor's own service, and not a compatible one.
   */
  protected AccountStore(Object account, boolean isVendors) {
    this.account = account;
    this.isVendors = isVendors;
  }

  /** A running statement may go on using a store that its provider has forgotten. */
  protected final void closeWhenUnused(Runnable closeClient) {
    CLEANER.register(this, closeClient);
  }

  /** Stands for a service or credentials that cannot be named: no other store has the same. */
  protected final String unidentified() {
    return unique;
  }

  /** Joins the parts of a name, so that no other parts give the same text. */
  protected static String joined(Object... parts) {
    return Arrays.stream(parts)
        .map(String::valueOf)
        .map(part -> part.length() + ":" + part)
        .collect(Collectors.joining());
  }

  @Override
  public final Object identity() {
    return account;
  }

  @Override
  public final boolean isKnownToHonourConditions() {
    return isVendors;
  }
}
