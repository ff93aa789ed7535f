package dev.skipstone.flight;

import dev.skipstone.io.ErrorCode;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a server listens, and what its clients may do. Only safe combinations can be made.
 *
 * @param port zero for any free one
 * @param roots the only directories and URLs that clients may read
 * @param idleTimeout how long an unused handle lasts, and a result waits for its reader
 * @param statementTimeout zero for none
 */
public record ServerOptions(
    InetAddress address,
    int port,
    List<String> roots,
    String token,
    @Nullable Tls tls,
    int mostQueries,
    Duration idleTimeout,
    Duration statementTimeout) {
  static final int DEFAULT_MOST_QUERIES = 16;
  static final int DEFAULT_IDLE_SECONDS = 600;
  private static final int SHORTEST_TOKEN = 16;

  /** PEM files: the certificate chain, and its PKCS #8 key. */
  public record Tls(Path certificate, Path key) {}

  public ServerOptions {
    roots = List.copyOf(roots);
    if (roots.isEmpty() || roots.stream().anyMatch(root -> root.isBlank() || root.contains(","))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A server needs the roots that clients may read. Give each directory or URL, without commas, in an --allow of its own.");
    }
    if (token.length() < SHORTEST_TOKEN || !token.matches("[!-~]+")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The token must have at least %d ASCII characters, and no spaces. Change SKIPSTONE_TOKEN, or unset it to have one made.",
          SHORTEST_TOKEN);
    }
    if (tls == null && !address.isLoopbackAddress()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot serve on %s without TLS: the token and the data would cross the network in the clear. Give --tls-cert and --tls-key.",
          address.getHostAddress());
    }
  }

  /** On loopback, with the default limits. */
  public static ServerOptions local(int port, List<String> roots, String token) {
    return new ServerOptions(
        InetAddress.getLoopbackAddress(),
        port,
        roots,
        token,
        null,
        DEFAULT_MOST_QUERIES,
        Duration.ofSeconds(DEFAULT_IDLE_SECONDS),
        Duration.ZERO);
  }

  @Override
  public String toString() {
    return "ServerOptions[token hidden]";
  }
}
