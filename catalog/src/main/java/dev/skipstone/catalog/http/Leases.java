package dev.skipstone.catalog.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skipstone.io.Context;
import dev.skipstone.io.storage.Grant;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The vended credentials of one attached catalog. Each is kept until it is due, even in the middle
 * of a query.
 */
public final class Leases {
  /** The least that AWS gives a session. */
  private static final Duration UNSTATED_LIFE = Duration.ofMinutes(15);

  /** Asks the catalog for credentials. */
  public interface Vendor {
    Expiring<Map<String, String>> vend(Context context);
  }

  private final Map<List<String>, Lease> leases = new ConcurrentHashMap<>();

  /**
   * Has a statement read below a location with the catalog's credentials.
   *
   * @param offered those that the catalog has just given unasked, if any
   */
  public void lend(
      String table,
      String location,
      @Nullable Expiring<Map<String, String>> offered,
      Vendor vendor,
      Context context) {
    Lease lease = leases.computeIfAbsent(List.of(table, location), key -> new Lease());
    lease.update(offered, vendor);
    context.grant(location, lease);
  }

  /**
   * The settings for an S3 key. The endpoint and region may be missing, and so may the expiry in
   * milliseconds since 1970. Null if there is no key.
   */
  public static @Nullable Expiring<Map<String, String>> s3(
      JsonNode key,
      JsonNode secret,
      JsonNode session,
      JsonNode expiry,
      JsonNode endpoint,
      JsonNode region) {
    if (key.asText("").isEmpty() || secret.asText("").isEmpty()) {
      return null;
    }
    // Nothing of the connection's own identity may reach an endpoint that a catalog chose.
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "s3_access_key_id",
                key.asText(),
                "s3_secret_access_key",
                secret.asText(),
                "s3_session_token",
                session.asText(""),
                "s3_profile",
                "",
                "s3_role_arn",
                "",
                "s3_anonymous",
                "false"));
    Map.of("s3_endpoint", endpoint.asText(""), "s3_region", region.asText(""))
        .forEach(
            (name, text) -> {
              if (!text.isEmpty()) {
                settings.put(name, text);
              }
            });
    return new Expiring<>(
        settings,
        expiry.asLong(0) > 0
            ? Instant.ofEpochMilli(expiry.asLong())
            : Instant.now().plus(UNSTATED_LIFE));
  }

  public static boolean isOnS3(String location) {
    return location.startsWith("s3://") || location.startsWith("s3a://");
  }

  private static final class Lease implements Grant {
    /** Spares a catalog whose clock is behind, so that all it gives looks due. */
    private static final long LEAST_NANOS_BETWEEN_REQUESTS = TimeUnit.MILLISECONDS.toNanos(250);

    private @Nullable Expiring<Map<String, String>> held;
    private @Nullable Vendor vendor;
    private long received;

    synchronized void update(@Nullable Expiring<Map<String, String>> offered, Vendor latest) {
      vendor = latest;
      if (offered != null && (held == null || held.isDue())) {
        held = offered;
        received = System.nanoTime();
      }
    }

    @Override
    public synchronized Map<String, String> settings(Context context) {
      if (held == null
          || (held.isDue() && System.nanoTime() - received > LEAST_NANOS_BETWEEN_REQUESTS)) {
        held = Objects.requireNonNull(vendor).vend(context);
        received = System.nanoTime();
      }
      return held.value();
    }
  }
}
